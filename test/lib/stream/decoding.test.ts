import { expect, test } from 'vitest';
import { Backdater } from '@/lib/stream/backdate';
import { eventsOf, T0 } from '../../support/feed';
import { init, prompt, rateLimit, reply, result, row, system } from '../../support/messages';
import { recording } from '../../support/recordings';

test('tool results are read from user events, with their errors', () => {
  const events = eventsOf(recording('2.1.358/tools').stream);
  const results = events.flatMap(({ meta }) => meta.results ?? []);
  expect(results.map(({ id }) => id)).toEqual(events.flatMap(({ meta }) => meta.calls ?? []).map(({ id }) => id));
  expect(results.map(({ isError }) => isError)).toEqual([false, false, true, false, false]);
});

test('a transcript’s rows get the keys of the stream’s events', () => {
  const { stream, transcripts } = recording('2.1.358/tools');
  const replies = (messages) => eventsOf(messages).filter(({ meta }) => meta.kind === 'assistant');
  expect(replies(transcripts[0]).map(({ key }) => key)).toEqual(replies(stream).map(({ key }) => key));
  expect(replies(transcripts[0])[0].origin).toBe('transcript');
});

test('an unknown type passes by name, without its payload', () => {
  const events = eventsOf([
    init(),
    { type: 'auth_status', account: 'someone@example.com' },
    system('novel', { secret: 1 }),
  ]);
  expect(events.slice(1).map(({ meta }) => meta)).toEqual([
    { kind: 'unknown', type: 'auth_status' },
    { kind: 'unknown', type: 'system/novel' },
  ]);
  expect(JSON.stringify(events)).not.toMatch(/someone|secret/);
});

test('hooks under a throwaway id belong to the session that follows', () => {
  const hook = (subtype) => system(subtype, { hook_name: 'SessionStart:resume', session_id: 'throwaway' });
  const events = eventsOf([init({ session_id: 'earlier' }), hook('hook_started'), hook('hook_response'), init()]);
  expect(events.map(({ sessionId }) => sessionId)).toEqual(['earlier', 's1', 's1', 's1']);
});

test('messages with no uuid get keys that differ from each other and agree between two readings', () => {
  const bare = [init(), reply(), result(), result()].map(({ uuid: _uuid, ...message }) => message);
  const keys = eventsOf(bare).map(({ key }) => key);
  expect(new Set(keys).size).toBe(4);
  expect(eventsOf(bare, { readAt: T0 + 5 }).map(({ key }) => key)).toEqual(keys);
});

test('partial messages give their final count and a sign of life, not their text', () => {
  const { stream } = recording('2.1.358/partial');
  const events = eventsOf(stream).filter(({ meta }) => ['usage', 'progress'].includes(meta.kind));
  expect(
    eventsOf(stream)
      .map(({ meta }) => meta.kind)
      .join(),
  ).not.toContain('progress,progress');
  expect(events.filter(({ content }) => content)).toEqual([]);
  expect(events.map(({ meta }) => meta.usage?.tokens.output)).toContain(132);
});

test.each([
  [{ status: 'allowed', overageStatus: 'rejected' }, false],
  [{ status: 'rejected', isUsingOverage: true }, false],
  [{ status: 'rejected', isUsingOverage: false }, true],
])('a rate limit event %j blocks the run: %s', (info, blocked) => {
  expect(eventsOf([rateLimit(info)])[0].meta.blocked).toBe(blocked);
});

test('what the CLI writes in the user’s name is no prompt', () => {
  const rows = [
    prompt('Fix it'),
    prompt('<command-name>/clear</command-name>'),
    prompt('Caveat', { isMeta: true }),
    prompt('[Request interrupted by user]'),
  ];
  expect(eventsOf(rows.map((message) => row(message))).map(({ meta }) => meta.role)).toEqual([
    'prompt',
    'note',
    'note',
    'interruption',
  ]);
});

test('in an old file an unstamped event takes a stamp of its own turn, else the file’s time', () => {
  const [monday, friday] = ['2026-03-02T10:00:00Z', '2026-03-06T10:00:00Z'];
  const log = [
    init(),
    reply({ timestamp: monday }),
    result(),
    init(),
    reply({ timestamp: friday }),
    result(),
    init({ session_id: 's2' }),
  ];
  const times = new Backdater().apply(eventsOf(log)).map(({ at }) => at);
  expect(times).toEqual([...Array(3).fill(Date.parse(monday)), ...Array(3).fill(Date.parse(friday)), T0]);
});
