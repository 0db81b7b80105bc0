import { expect, test } from 'vitest';
import { around, FoldedSession, runOf } from '../../../support/decisions';
import { HOUR, MINUTE, SECOND, T0 } from '../../../support/feed';
import {
  call,
  canUseTool,
  init,
  prompt,
  reply,
  result,
  row,
  savedTotal,
  sessionState,
  system,
  toolResult,
} from '../../../support/messages';
import { hookFor, processEnd, promptOnScreen, QUESTIONS } from '../../../support/observers';

const MAKE = { command: 'make' };
const inBash = () => [init(), call('t1', 'Bash', MAKE)];
const terminal = (...more) =>
  runOf(
    [prompt('Build it'), ...more].map((message) => row(message)),
    { kind: 'file' },
  );
const heartbeatOf = (id) => ({ type: 'tool_progress', heartbeat: true, parent_tool_use_id: id, session_id: 's1' });
const waitsOf = ({ waits }) => waits.map(({ kind, tool, startedAt, endedAt }) => [kind, tool, endedAt - startedAt]);

test.each([
  [
    'a request in the stream',
    [canUseTool('r1', 'Bash', MAKE, 't1')],
    [system('task_started', { task_id: 'a', tool_use_id: 't1' })],
  ],
  ['the SDK’s state', [sessionState('requires_action')], [sessionState('running')]],
  ['both', [sessionState('requires_action'), canUseTool('r1', 'Bash', MAKE, 't1')], [sessionState('running')]],
])('%s is waiting and never stuck, and the tool’s deadline counts from the answer', (_what, asks, goesOn) => {
  const run = runOf([...inBash(), ...asks]);
  expect(run.at(HOUR)).toMatchObject({ status: 'waiting', reason: 'Asks for permission to use Bash `make`, for 1 h' });
  run.write(goesOn, HOUR);
  expect(around(HOUR + 3 * MINUTE, run.statusAt)).toEqual(['running', 'stuck']);
  expect(waitsOf(run)).toEqual([['permission', 'Bash', HOUR]]);
});

test.each([
  ['its tool’s result', 'running', toolResult('t1')],
  ['a cancellation', 'running', { type: 'control_cancel_request', request_id: 'r1' }],
  ['the end of the turn', 'succeeded', result()],
  ['its tool’s heartbeat', 'running', heartbeatOf('t1')],
  ['the heartbeat of another call', 'waiting', heartbeatOf('t2')],
  ['the result of another call', 'waiting', toolResult('t2')],
])('after a request and %s, the run is %s', (_what, status, message) => {
  const run = runOf([...inBash(), call('t2', 'Read'), canUseTool('r1', 'Bash', MAKE, 't1')]);
  expect(run.write([message], SECOND).statusAt(SECOND)).toBe(status);
});

test.each([
  ['AskUserQuestion', QUESTIONS, 'Asks “Which database?”, for 5 s'],
  ['ExitPlanMode', { plan: 'Do it' }, 'Asks for approval of its plan, for 5 s'],
  ['Bash', { command: 'ls \u202egnp.exe' }, 'Asks for permission to use Bash `ls ⟨U+202E⟩gnp.exe`, for 5 s'],
])('a wait at a call of %s says what it is for', (tool, input, reason) => {
  expect(runOf([init(), call('t1', tool, input), sessionState('requires_action')]).at(5 * SECOND).reason).toBe(reason);
});

test('a run that is killed while it waits is lost', () => {
  const run = runOf([...inBash(), sessionState('requires_action')]);
  expect(run.end({ signal: 'SIGKILL' }, MINUTE).statusAt(MINUTE)).toBe('lost');
});

test('two requests at once are shown one after the other, and are two waits', () => {
  const other = { command: 'make install' };
  const run = runOf([...inBash(), call('t2', 'Bash', other)]);
  const [first, second] = [hookFor('Bash', MAKE), hookFor('Bash', other)];
  run.deliver(first.begin(SECOND), SECOND).deliver(second.begin(2 * SECOND), 2 * SECOND);
  expect(run.derived.openWaits.map(({ id }) => id)).toEqual([first.id, second.id]);
  run.deliver(first.end('allow', 11 * SECOND), 11 * SECOND);
  expect(run.derived.openWaits).toMatchObject([{ id: second.id, isAnswerable: true }]);
  run.deliver(second.end('deny', 31 * SECOND), 31 * SECOND);
  expect(waitsOf(run).map(([, , ms]) => ms)).toEqual([10 * SECOND, 20 * SECOND]);
});

test('a hook and the session file report one wait, which an answer ends at once', () => {
  const [session, hook, shown] = [terminal(call('t1', 'Bash', MAKE)), hookFor('Bash', MAKE), promptOnScreen()];
  session.deliver(shown.begin(SECOND), SECOND).deliver(hook.begin(2 * SECOND), 2 * SECOND);
  expect([session.statusAt(2 * HOUR), session.derived.openWaits[0].id]).toEqual(['waiting', hook.id]);
  session.deliver(hook.end('allow', 2 * HOUR + SECOND), 2 * HOUR + SECOND);
  expect([session.statusAt(2 * HOUR + SECOND), waitsOf(session)]).toEqual([
    'running',
    [['permission', 'Bash', 2 * HOUR]],
  ]);
});

test('when a hook gives up, the terminal’s prompt is still waiting but cannot be answered', () => {
  const [session, hook] = [terminal(call('t1', 'Bash', MAKE)), hookFor('Bash', MAKE)];
  session.deliver(hook.begin(SECOND), SECOND).deliver(promptOnScreen().begin(2 * SECOND), 2 * SECOND);
  session.deliver(hook.end('withdrawn', MINUTE), MINUTE);
  expect(session.derived.openWaits).toMatchObject([{ tool: 'Bash', isAnswerable: undefined }]);
});

test('the result of an earlier call with the same input does not end a hook’s request', () => {
  const run = runOf(inBash());
  run.deliver(hookFor('Bash', MAKE).begin(2 * SECOND), 2 * SECOND);
  run.write(
    [toolResult('t1', 'failed', { timestamp: new Date(T0 + SECOND).toISOString() }), call('t2', 'Bash', MAKE)],
    3 * SECOND,
  );
  expect(run.statusAt(3 * SECOND)).toBe('waiting');
  expect(run.write([toolResult('t2')], 4 * SECOND).statusAt(4 * SECOND)).toBe('running');
});

test('a request whose hook was killed expires 45 s after its last heartbeat', () => {
  const [run, hook] = [runOf(inBash()), hookFor('Bash', MAKE)];
  run.silentObservers.set(hook.id, SECOND);
  run.deliver(hook.begin(SECOND), SECOND);
  expect(around(46 * SECOND, run.statusAt)).toEqual(['waiting', 'running']);
});

test('a session that only a hook reports is live only while it waits', () => {
  const [session, hook] = [new FoldedSession(), hookFor('Bash', MAKE)];
  expect(session.deliver(hook.begin()).at(0)).toMatchObject({ status: 'waiting', live: true });
  expect(session.deliver(hook.end('allow', SECOND), SECOND).at(SECOND)).toMatchObject({ status: 'idle', live: false });
});

test('a terminal session leaves the live list with its process, and comes back at its next prompt', () => {
  const session = terminal(call('t1', 'Bash', MAKE));
  session.deliver(promptOnScreen().begin(SECOND), SECOND).deliver(processEnd(MINUTE), MINUTE);
  expect(session.at(MINUTE)).toMatchObject({ status: 'idle', live: false });
  session.write([row(prompt('Go on'))], 2 * MINUTE);
  expect(session.at(2 * MINUTE)).toMatchObject({ status: 'running', live: true });
});

test('a terminal session that saves its total has exited', () => {
  expect(
    terminal(reply({ stop: 'end_turn' }))
      .write([savedTotal({})])
      .at(0),
  ).toMatchObject({ status: 'idle', live: false });
});

test('an unattended run that is known from its transcript is lost when its process goes in mid-turn', () => {
  const run = runOf(
    [prompt('Build it'), call('t1', 'Bash')].map((message) => row(message, 'sdk-cli')),
    { kind: 'file' },
  );
  expect(run.deliver(processEnd(SECOND), SECOND).statusAt(SECOND)).toBe('lost');
});
