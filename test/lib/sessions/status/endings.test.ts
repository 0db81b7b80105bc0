import { describe, expect, test } from 'vitest';
import { around, importOf, runOf } from '../../../support/decisions';
import { MINUTE, SECOND, T0 } from '../../../support/feed';
import { call, init, prompt, reply, result, row, savedTotal, system, toolResult } from '../../../support/messages';
import { recording } from '../../../support/recordings';

const ended = (fields) => importOf([[init(), result(fields)]]);

const FAILING = `blocking_limit rapid_refill_breaker prompt_too_long image_error model_error api_error max_turns
  malformed_tool_use_exhausted conversation_ended budget_exhausted five_hour_line_reached
  structured_output_retry_exhausted tool_deferred_unavailable turn_setup_failed`.split(/\s+/);
const INTERRUPTING =
  'aborted_streaming aborted_tools stop_hook_prevented hook_stopped tool_deferred background_requested'.split(' ');

describe.each([false, true])('with is_error %s', (is_error) => {
  test.each([...FAILING.map((name) => [name, 'failed']), ...INTERRUPTING.map((name) => [name, 'interrupted'])])(
    'the terminal reason %s is %s, with a reason in words',
    (terminal_reason, status) => {
      const shown = ended({ terminal_reason, is_error }).at(0);
      expect(shown.status).toBe(status);
      expect(shown.reason).toMatch(/^(?!Ended in an error|The turn ended \()[A-Z]\w* \w+/);
    },
  );
});

test('a completed turn has no doubts', () => {
  expect(ended({ terminal_reason: 'completed' }).derived).toEqual({ status: 'succeeded', live: false });
});

test.each([
  [{ terminal_reason: 'moon_phase' }, 'moon_phase'],
  [{ terminal_reason: 'constructor' }, 'constructor'],
  [{ prompt_ending: { kind: 'parked' } }, 'prompt_parked'],
])('a success with the unknown ending %j is doubted by name', (fields, name) => {
  const { derived, state } = ended(fields);
  expect(derived).toMatchObject({ status: 'succeeded', doubts: [{ code: 'unknown_ending', name }] });
  expect(state.unknowns).toEqual([{ kind: 'ending', name, count: 1 }]);
});

test('an error with an unknown ending names it', () => {
  expect(ended({ terminal_reason: 'moon_phase', is_error: true }).at(0).reason).toBe('Ended in an error (moon phase)');
});

test.each([
  [{ stop_reason: 'tool_use', result: '' }, 'failed'],
  [{ stop_reason: 'tool_use', result: '', terminal_reason: 'completed' }, 'failed'],
  [{ stop_reason: 'tool_use', result: '', structured_output: { vat: 20 } }, 'succeeded'],
  [{ stop_reason: 'refusal', result: 'I cannot' }, 'failed'],
  [{ num_turns: 0, result: 'Unknown skill: nightly' }, 'failed'],
  [{ num_turns: 3, result: 'Unknown command: that is what the shell said' }, 'succeeded'],
  [{ num_turns: 0, local_command_outcome: { kind: 'failed' } }, 'failed'],
  [{ num_turns: 0, local_command_outcome: { kind: 'unavailable_headless' } }, 'failed'],
  [{ stop_reason: 'model_context_window_exceeded', result: 'Half' }, 'failed'],
])('a success with %j is %s', (fields, status) => {
  expect(ended(fields).statusAt(0)).toBe(status);
});

test.each([
  ['command-denied', 'failed', 'The slash command was refused or failed: Shell command permission check failed'],
  ['prompt-blocked', 'failed', 'A hook blocked the prompt: UserPromptSubmit operation blocked by hook'],
  ['prompt-stopped', 'interrupted', 'A hook stopped the turn: Operation stopped by hook: Frozen'],
  ['hook-stopped', 'interrupted', 'A hook stopped the turn; check the hook'],
  ['stop-hook', 'interrupted', 'A Stop hook ended the run'],
  ['tool-deferred', 'interrupted', 'A hook deferred a tool call; resume the session'],
  ['ends-on-tool-use', 'failed', 'The model kept making tool calls that could not be parsed'],
  ['refusal', 'failed', 'The model refused the request'],
  ['wakeup-killed', 'lost', 'before the wake-up that it had scheduled for'],
  ['wakeup', 'succeeded', ''],
  ['monitor', 'succeeded', ''],
  ['workflow', 'succeeded', ''],
  ['local-command', 'succeeded', ''],
  ['structured-output', 'succeeded', ''],
])('the stream of %s ends as %s', (name, status, reason) => {
  const { streams, id } = recording(`2.1.358/${name}`);
  const shown = importOf(streams, id).at(0);
  expect([shown.status, shown.reason ?? '']).toEqual([status, expect.stringContaining(reason)]);
});

test('a slash command that fails does not fail a person’s session', () => {
  const failure = row(system('local_command', { content: '<local-command-stderr>No</local-command-stderr>' }));
  expect(importOf([[row(prompt('Hi')), row(reply({ stop: 'end_turn' })), failure]]).statusAt(0)).toBe('idle');
});

describe('a wake-up', () => {
  const schedule = (id, outcome) => [call(id, 'ScheduleWakeup'), toolResult(id, 'ok', { tool_use_result: outcome })];
  const sleeping = (source) =>
    runOf([init(), ...schedule('t1', { scheduledFor: T0 + 20 * MINUTE }), reply(), result()], source);

  test.each(['child', 'file'])('keeps a %s running, and stuck only once it is overdue', (kind) => {
    const run = sleeping({ kind });
    expect(run.at(MINUTE)).toMatchObject({
      status: 'running',
      activity: expect.stringMatching(/wake-up at .*12:20.*, in 19 min/),
    });
    expect(around(26 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
  });

  test('that the process does not live to see makes the run lost', () => {
    const run = sleeping();
    run.end({ signal: 'SIGKILL' }, MINUTE);
    expect([run.statusAt(MINUTE), run.kindsAt(MINUTE)]).toEqual(['lost', ['lost']]);
  });

  test('is used up by the turn that it begins', () => {
    const run = sleeping();
    run.write([init(), reply(), result({ result_index: 1 })], 20 * MINUTE);
    expect(run.statusAt(20 * MINUTE)).toBe('succeeded');
  });

  test('outlasts a turn that a background task began', () => {
    const run = sleeping();
    run.write([init(), reply(), result({ result_index: 1, origin: { kind: 'task-notification' } })], MINUTE);
    expect(run.statusAt(15 * MINUTE)).toBe('running');
  });

  test('can be cancelled', () => {
    const calls = [
      ...schedule('t1', { scheduledFor: T0 + MINUTE }),
      ...schedule('t2', { scheduledFor: 0, stopped: true }),
    ];
    expect(runOf([init(), ...calls, reply(), result()]).statusAt(0)).toBe('succeeded');
  });

  test('that a transcript shows is lost when the CLI exits first', () => {
    const rows = [prompt('Wait'), ...schedule('t1', { scheduledFor: T0 + MINUTE }), reply({ stop: 'end_turn' })];
    const run = runOf(
      rows.map((one) => row(one, 'sdk-cli')),
      { kind: 'file' },
    );
    expect(run.statusAt(0)).toBe('running');
    run.write([savedTotal({})], SECOND);
    expect(run.statusAt(SECOND)).toBe('lost');
  });
});

describe('an unattended transcript', () => {
  const rows = (...messages) => messages.map((one) => row(one, 'sdk-cli'));
  const notified = () => prompt('<task-notification>', { origin: { kind: 'task-notification' } });
  const answer = () => reply({ stop: 'end_turn' });

  test('that ends in a turn which a task began is lost', () => {
    expect(importOf([rows(prompt('Watch'), answer(), notified())]).statusAt(0)).toBe('lost');
  });

  test('keeps a wake-up through a turn that a task began', () => {
    const scheduled = [
      call('t1', 'ScheduleWakeup'),
      toolResult('t1', 'ok', { toolUseResult: { scheduledFor: T0 + MINUTE } }),
    ];
    expect(importOf([rows(prompt('Wait'), ...scheduled, answer(), notified(), answer())]).statusAt(0)).toBe('lost');
  });

  test('with an answer that was cut off fails only if the CLI does not go on', () => {
    const cut = () => rows(prompt('Write'), reply({ stop: 'max_tokens' }));
    expect(runOf(cut(), { kind: 'file' }).statusAt(0)).toBe('running');
    expect(importOf([[...cut(), savedTotal({})]]).statusAt(0)).toBe('failed');
    expect(importOf([[...cut(), ...rows(answer()), savedTotal({})]]).statusAt(0)).toBe('succeeded');
  });
});

test('a workflow that shows no progress is stuck like a subagent', () => {
  const run = runOf([
    init(),
    system('task_started', { task_id: 'w1', task_type: 'local_workflow' }),
    reply(),
    result(),
  ]);
  expect(around(10 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
});

test('an ambient task keeps nothing open', () => {
  const task = { task_id: 'a1', task_type: 'local_agent', ambient: true };
  const tasks = [system('background_tasks_changed', { tasks: [task] }), system('task_started', task)];
  expect(runOf([init(), ...tasks, reply(), result()]).at(0)).toMatchObject({ status: 'succeeded', live: false });
});

describe('a hook', () => {
  const hook_name = 'PreToolUse:Bash';
  const hooked = () => runOf([init(), call('t1', 'Bash'), system('hook_started', { hook_name })]);

  test('that hangs is blamed, and not the tool', () => {
    expect(around(3 * MINUTE, hooked().at)).toMatchObject([
      { status: 'running', activity: expect.stringContaining('Running the hook PreToolUse:Bash') },
      { status: 'stuck', reason: 'The hook PreToolUse:Bash has run 3 min and has not finished' },
    ]);
  });

  test('that was slow takes none of the tool’s time', () => {
    const run = hooked();
    run.write([system('hook_response', { hook_name, outcome: 'success' })], 2 * MINUTE);
    expect(around(5 * MINUTE, run.at)).toMatchObject([
      { status: 'running' },
      { status: 'stuck', reason: expect.stringMatching(/^Bash/) },
    ]);
  });
});
