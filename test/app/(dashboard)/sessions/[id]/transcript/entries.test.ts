import { expect, test } from 'vitest';
import { buildEntryTree } from '@/app/(dashboard)/sessions/[id]/transcript/entries';

const event = (meta, text, fields) => ({
  key: `${meta.kind} ${text}`,
  origin: 'stream',
  meta,
  content: { text },
  ...fields,
});
const sent = (text) => event({ kind: 'control', action: 'message', outcome: 'done' }, text);
const asked = (text, fields) => event({ kind: 'user', role: 'prompt', results: [] }, text, fields);
const said = (text, fields) => event({ kind: 'assistant', calls: [] }, text, fields);
const shown = (events, runs = []) =>
  buildEntryTree(events, runs).entries.map(({ text, run }) => (run ? 'resumed' : text));

test('a prompt that waited is shown once, where the CLI took it up', () => {
  expect(shown([sent('One'), asked('One'), sent('Two'), said('A'), asked('Two'), said('B')])).toEqual([
    'One',
    'A',
    'Two',
    'B',
  ]);
});

test('prompts that the CLI took up as one are each shown once, and a prompt that only ends like them is kept', () => {
  const queued = [sent('One'), sent('Two\nlines'), sent('Three'), said('A')];
  expect(shown([...queued, asked('One\nTwo\nlines')])).toEqual(['Three', 'A', 'One', 'Two\nlines']);
  expect(shown([...queued, asked('Zero\nThree')])).toEqual(['One', 'Two\nlines', 'Three', 'A', 'Zero\nThree']);
});

test('a resume is marked before its prompt', () => {
  const start = event({ kind: 'init' });
  expect(
    shown([said('A'), asked('Two', { origin: 'transcript' }), start], [{ resumed: true, firstKey: start.key }]),
  ).toEqual(['A', 'resumed', 'Two']);
});

test('the warm-ups of CLI 2.0 are left out', () => {
  const subagent = { agentId: 'a1' };
  expect(shown([asked('Warmup', { subagent }), said('ok', { subagent }), asked('Go')])).toEqual(['Go']);
});
