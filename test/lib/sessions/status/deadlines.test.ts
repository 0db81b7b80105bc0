import { expect, test } from 'vitest';
import { around, runOf } from '../../../support/decisions';
import { HOUR, MINUTE, SECOND, T0 } from '../../../support/feed';
import { call, init, prompt, rateLimit, reply, result, row, system } from '../../../support/messages';

const inSubagent = { parent_tool_use_id: 'agent' };

test.each([
  ['a silent model', [], 6, 'The model has been silent for 6 min; its limit is 6 min'],
  ['Bash', [call('t1', 'Bash', { command: 'make' })], 3, 'Bash `make` has run 3 min; its limit is 3 min'],
  [
    'Bash with its own timeout',
    [call('t1', 'Bash', { command: 'npm test', timeout: 9 * MINUTE })],
    10,
    /^Bash `npm test` has run 10 min/,
  ],
  [
    'a short call queued behind a long one',
    [call('t1', 'Bash', { timeout: 9 * MINUTE }), call('t2', 'Bash')],
    10,
    /^Bash has run/,
  ],
  ['an MCP call', [call('t1', 'mcp__tickets__find')], 5, /^mcp__tickets__find has run 5 min/],
  ['a silent subagent', [call('agent', 'Agent')], 10, /^A subagent or task has been silent/],
  [
    'a background subagent after the result',
    [system('task_started', { task_id: 'a', task_type: 'local_agent' }), result()],
    10,
    /^A subagent/,
  ],
  ['a subagent’s own call', [call('agent', 'Agent'), call('t1', 'Bash', {}, inSubagent)], 3, /^Bash has run 3 min/],
  [
    'a retry with its delay',
    [system('api_retry', { attempt: 1, retry_delay_ms: 2 * MINUTE })],
    8,
    /its limit is 8 min$/,
  ],
])('%s is stuck at its deadline, and not a second before', (_what, messages, minutes, reason) => {
  const [before, after] = around(minutes * MINUTE, runOf([init(), ...messages]).at);
  expect(before.status).not.toBe('stuck');
  expect(after.status).toBe('stuck');
  expect(after.reason).toMatch(reason);
});

test('a command that is sent to a hung run is not its progress', () => {
  const run = runOf([init()]);
  run.note({ kind: 'control', action: 'interrupt', outcome: 'done', commandId: 'c1' }, 5 * MINUTE);
  expect(around(6 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
});

test('progress ends being stuck, and starts a new deadline', () => {
  const run = runOf([init()]);
  expect(run.statusAt(7 * MINUTE)).toBe('stuck');
  run.write([system('thinking_tokens')], 7 * MINUTE);
  expect(run.statusAt(7 * MINUTE)).toBe('running');
  expect(around(13 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
});

test('a tool’s heartbeats do not reset its age', () => {
  const run = runOf([init(), call('t1', 'Bash')]);
  run.write([{ type: 'tool_progress', heartbeat: true, parent_tool_use_id: 't1', session_id: 's1' }], 170 * SECOND);
  expect(around(3 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
});

test('a transcript that grows counts as progress in a silent stream', () => {
  const run = runOf([init()]);
  run.open({ kind: 'file' }).write([row(reply(), 'sdk-cli')], 5 * MINUTE);
  expect(around(11 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
});

test('a skill that runs a subagent is not stuck while that subagent works', () => {
  const run = runOf([init(), call('agent', 'Skill')]);
  run.write([reply(inSubagent)], 9 * MINUTE);
  expect(around(19 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
});

test('a retry shows its attempt, and ends at the next sign of progress', () => {
  const retry = { attempt: 2, max_retries: 10, retry_delay_ms: 8000.4, error_status: 529, error: 'rate_limit' };
  const run = runOf([init(), system('api_retry', retry)]);
  expect(run.at(3 * SECOND)).toMatchObject({
    status: 'retrying',
    reason: 'The API is overloaded (HTTP 529). Retry 2 of 10 in 5 s',
  });
  run.write([reply()], 9 * SECOND);
  expect(run.statusAt(9 * SECOND)).toBe('running');
});

test('a run that waits for its usage limit to reset is not stuck until after the reset', () => {
  const run = runOf([
    init(),
    rateLimit({ status: 'rejected', rateLimitType: 'seven_day', resetsAt: (T0 + 2 * HOUR) / 1000 }),
  ]);
  expect(run.at(HOUR)).toMatchObject({
    status: 'rate_limited',
    reason: 'The weekly usage limit was reached; it resets in 1 h',
  });
  expect(around(2 * HOUR + 6 * MINUTE, run.statusAt)).toEqual(['rate_limited', 'stuck']);
});

test('a run that takes input is rate limited between turns until the reset, and then idle', () => {
  const blocked = [init(), rateLimit({ status: 'rejected', resetsAt: (T0 + HOUR) / 1000 }), result({ is_error: true })];
  expect(around(HOUR, runOf(blocked, { takesInput: true }).statusAt)).toEqual(['rate_limited', 'idle']);
});

test('a run whose agent falls silent is lost after five minutes, and is never stuck meanwhile', () => {
  const run = runOf([init(), call('t1', 'Bash')]);
  run.silentSince = 0;
  expect(around(5 * MINUTE, run.statusAt)).toEqual(['running', 'lost']);
});

test('a silent agent gets its five minutes from when the server began to listen', () => {
  const run = runOf([init()]);
  Object.assign(run, { silentSince: 0, listeningSince: T0 + HOUR });
  expect(around(HOUR + 5 * MINUTE, run.statusAt)).toEqual(['running', 'lost']);
});

test('a file that is stuck for a day is lost', () => {
  expect(around(24 * HOUR, runOf([init()], { kind: 'file' }).statusAt)).toEqual(['stuck', 'lost']);
});

test('an interactive session is never stuck, and leaves the live list after half an hour at rest', () => {
  const transcript = runOf([row(prompt('Deploy')), row(call('t1', 'Bash'))], { kind: 'file' });
  expect(around(30 * MINUTE, transcript.at)).toMatchObject([
    { status: 'running', live: true },
    { status: 'idle', live: false },
  ]);
});

test('a session that a person takes over is no longer held to deadlines', () => {
  const rows = [row(prompt('Deploy'), 'sdk-cli'), row(prompt('Go on')), row(call('t1', 'Bash'))];
  expect(runOf(rows, { kind: 'file' }).statusAt(10 * MINUTE)).toBe('running');
});
