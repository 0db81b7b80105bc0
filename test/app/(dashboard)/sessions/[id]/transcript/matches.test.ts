import { expect, test } from 'vitest';
import { buildEntryTree } from '@/app/(dashboard)/sessions/[id]/transcript/entries';
import { describePosition } from '@/app/(dashboard)/sessions/[id]/transcript/marks';
import { locateMatch } from '@/app/(dashboard)/sessions/[id]/transcript/matches';
import { rowsOf } from '@/app/(dashboard)/sessions/[id]/transcript/rows';

const called = {
  key: 'called',
  meta: { kind: 'assistant', calls: [{ id: 'a', name: 'Agent' }] },
  content: { inputs: [{ id: 'a', input: { prompt: 'Count the C++ files' } }] },
};
const said = (text) => ({
  key: 'said',
  meta: { kind: 'assistant', calls: [] },
  subagent: { callId: 'a' },
  content: { text },
});
const answered = (text) => ({
  key: 'answered',
  meta: { kind: 'user', results: [{ id: 'a', isError: false }] },
  content: { outputs: [{ id: 'a', text }] },
});

function locate(events, hit) {
  const { entries } = buildEntryTree(
    events.map((event) => ({ origin: 'stream', ...event })),
    [],
  );
  const rows = rowsOf(entries, { toggled: new Map(), shownKeys: new Set(), linkedKey: 'called', isLive: false });
  const { at, isExact } = locateMatch(rows, { text: 'c++', mark: { key: 'called', seq: 1 }, hit });
  return [at.rowKey, at.nth, isExact];
}

test('the matches of a subagent’s call are in its own row and then in its answer', () => {
  const events = [called, said('Looking.'), answered('C++ here and c++ there')];
  expect([0, 1, 2, 3].map((hit) => locate(events, hit))).toEqual([
    ['a', 0, true],
    ['a report', 0, true],
    ['a report', 1, true],
    ['a report', 1, false],
  ]);
});

test('an answer that repeats the subagent’s last words is found in those', () => {
  expect(locate([called, said('One C++ file'), answered('One C++ file')], 1)).toEqual(['said answer 0', 0, true]);
});

test('the count includes every match in an event', () => {
  const marks = {
    items: [
      { seq: 4, hits: 3 },
      { seq: 9, hits: 2 },
    ],
    isCut: false,
  };
  expect([describePosition(marks, undefined), describePosition(marks, 9, 1)]).toEqual(['5', '5 of 5']);
});
