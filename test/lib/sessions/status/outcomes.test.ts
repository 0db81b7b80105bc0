import { expect, test } from 'vitest';
import { importOf, runOf } from '../../../support/decisions';
import { call, init, result, system } from '../../../support/messages';
import { recording } from '../../../support/recordings';

test.each([
  ['tools', 'succeeded', null],
  ['retries', 'succeeded', null],
  ['subagent-background', 'succeeded', null],
  ['resume-after-kill', 'succeeded', null],
  ['credit-400', 'failed', 'Billing error (HTTP 400): Credit balance is too low'],
  ['max-turns', 'failed', 'Stopped at its limit of turns; raise `--max-turns` or narrow the task'],
  ['rate-limit-oauth', 'failed', 'The 5-hour usage limit was reached; it resets in 46 min'],
  ['sigint-stream', 'interrupted', 'Interrupted while the model was answering'],
])('the stream of %s ends as %s', (name, status, reason) => {
  const { streams, id } = recording(`2.1.358/${name}`);
  expect(importOf(streams, id).at(0)).toMatchObject({ status, reason, live: false });
});

test.each([
  ['2.1.358/tools', 'succeeded'],
  ['2.1.358/credit-400', 'failed'],
  ['2.1.358/sigint-stream', 'interrupted'],
  ['2.1.197/resume', 'succeeded'],
])('the transcript of %s alone ends as %s', (name, status) => {
  const { transcripts, id } = recording(name);
  expect(importOf(transcripts, id).statusAt(0)).toBe(status);
});

test('an error subtype fails the run even where is_error is false', () => {
  expect(
    importOf([[init(), result({ subtype: 'error_during_execution', errors: ['Disk full'] })]]).at(0),
  ).toMatchObject({
    status: 'failed',
    reason: 'Ended in an error (error during execution): Disk full',
  });
});

test('a command killed in the middle of a turn is lost, and says how', () => {
  const run = runOf([init(), call('t1', 'Bash')]);
  run.end({ signal: 'SIGKILL' });
  expect(run.at(0)).toMatchObject({
    status: 'lost',
    reason: 'The command was killed by SIGKILL while Bash was running, with no result',
  });
});

test('a command that exits non-zero before any turn has failed', () => {
  const run = runOf([system('hook_started', { hook_name: 'SessionStart:startup' })]);
  run.end({ code: 3 });
  expect(run.at(0)).toMatchObject({ status: 'failed', reason: 'The command exited with status 3 before any turn' });
});

test('a result ends a turn, not the session: later work reopens it', () => {
  const run = runOf([init(), result({ num_turns: 0 })]);
  expect(run.statusAt(0)).toBe('succeeded');
  run.write([init()]);
  expect(run.statusAt(0)).toBe('running');
});

test('a background task keeps a session running after its result', () => {
  const run = runOf([init(), system('task_started', { task_id: 'b1' }), result()]);
  expect(run.at(0)).toMatchObject({ status: 'running', activity: 'Waiting for 1 background task' });
  run.write([system('task_notification', { task_id: 'b1' })]);
  expect(run.statusAt(0)).toBe('succeeded');
});
