import { describe, expect, test } from 'vitest';
import { OFFLINE_AFTER_MS } from '@/lib/hosts/presence';
import { around, FoldedSession, runOf } from '../../../support/decisions';
import { eventsOf, HOUR, MINUTE, SECOND, sourceOf, T0 } from '../../../support/feed';
import { call, init, prompt, rateLimit, reply, result, row, system, toolResult } from '../../../support/messages';

const retry = (error_status, error = 'overloaded') =>
  system('api_retry', { attempt: 1, retry_delay_ms: 30_000, error_status, error });
const maxTurns = () => result({ subtype: 'error_max_turns', is_error: true });

let calls = 0;
function failing(command, fields) {
  const id = `t${++calls}`;
  return [
    call(id, 'Bash', { command, description: `Try ${id}` }, fields),
    toolResult(id, 'no', { isError: true, ...fields }),
  ];
}
const times = (count, make) => Array.from({ length: count }, make).flat();

describe('stuck', () => {
  test.each([
    ['a silent model', [init()], 6, 'model'],
    ['a run that never starts', [reply({ model: '<synthetic>' })], 6, 'start host-1'],
    ['an MCP call', [init(), call('t1', 'mcp__tickets__find')], 5, 'server tickets'],
    ['a Bash call', [init(), call('t1', 'Bash')], 3, 'session s1'],
    ['a silent subagent', [init(), call('t1', 'Agent')], 10, 'session s1'],
  ])('%s fires at its deadline, under the cause that other runs may share', (_what, messages, minutes, cause) => {
    expect(around(minutes * MINUTE, runOf(messages).conditionsAt)).toMatchObject([
      [],
      [{ kind: 'stuck', cause, since: T0 }],
    ]);
  });

  test('a run that never starts says so', () => {
    expect(runOf([reply({ model: '<synthetic>' })]).conditionsAt(6 * MINUTE)[0].what).toMatch(
      /^The run has not started/,
    );
  });

  test('its thresholds move the deadline', () => {
    const run = runOf([init()], { rules: { stuck: { modelSilenceSeconds: 20 } } });
    expect(around(20 * SECOND, run.kindsAt)).toEqual([[], ['stuck']]);
  });
});

describe('looping', () => {
  test('the fifth identical failure in a row is a loop, however the call is described, until other work follows', () => {
    const run = runOf([init(), ...times(4, () => failing('make'))]);
    expect(run.kindsAt(0)).toEqual([]);
    run.write(failing('make'));
    expect(run.conditionsAt(MINUTE)).toMatchObject([
      { kind: 'looping', what: 'Bash `make` has failed 5 times in a row with the same input' },
    ]);
    run.write([call('edit', 'Edit'), toolResult('edit')], MINUTE);
    expect(run.kindsAt(MINUTE)).toEqual([]);
  });

  test('a loop that is over when it arrives lasts 20 seconds', () => {
    const run = runOf([init(), ...times(5, () => failing('make')), result()]);
    expect(around(20 * SECOND, run.kindsAt)).toEqual([['looping'], []]);
  });

  test.each([
    ['different commands', () => times(8, (_, index) => failing(`make ${index}`))],
    [
      'edits between them',
      () => times(8, (_, index) => [...failing('make'), call(`e${index}`, 'Edit'), toolResult(`e${index}`)]),
    ],
    [
      'one each in several subagents',
      () => times(8, (_, index) => failing('make', { parent_tool_use_id: `agent${index}` })),
    ],
  ])('failures with %s are no loop', (_what, messages) => {
    expect(runOf([init(), ...messages()]).kindsAt(SECOND)).toEqual([]);
  });
});

describe('failed', () => {
  test('it fires at once, and closes after an hour', () => {
    const run = runOf([init(), maxTurns()]);
    expect([run.kindsAt(0), ...around(HOUR, run.kindsAt)]).toEqual([['failed'], ['failed'], []]);
  });

  test.each([
    [529, 'api', false],
    [500, 'api', false],
    [429, 'api', false],
    [401, 'authentication_failed', false],
    [400, 'api_error 400', true],
  ])('an HTTP %i has the cause %j; grouped by project: %s', (api_error_status, cause, isByProject) => {
    const run = runOf([init(), result({ is_error: true, api_error_status })]);
    expect(run.conditionsAt(0)).toMatchObject([{ kind: 'failed', cause, isByProject }]);
  });

  test('a failure keeps the cause under which an earlier release raised it', () => {
    const run = runOf([init(), result({ is_error: true, api_error_status: 529 })]);
    const released = { cause: 'api_error 529', isByProject: true, raisedAt: T0 };
    Object.assign(run.conditions[0], released);
    run.evaluate(T0 + MINUTE);
    expect(run.conditions).toMatchObject([released]);
  });

  test('a failed turn of a run that takes input fires, and ends only when a turn succeeds', () => {
    const run = runOf([init(), maxTurns()], { takesInput: true });
    run.write([init()], SECOND);
    expect(run.kindsAt(MINUTE)).toEqual(['failed']);
    run.write([result()], MINUTE);
    expect(run.kindsAt(MINUTE)).toEqual([]);
  });

  test('a run that a limit ended is a failure if the limit has reset by the time that the server learns of it', () => {
    const blocked = rateLimit({ status: 'rejected', resetsAt: (T0 - MINUTE) / 1000 });
    expect(runOf([init(), blocked, result({ is_error: true })]).kindsAt(0)).toEqual(['failed']);
  });

  test('a failure that a spool delivers hours late is not history, and gets its full hour', () => {
    const events = eventsOf([init(), maxTurns()], { readAt: T0 - 5 * HOUR });
    const session = new FoldedSession().deliver({ source: sourceOf({ kind: 'child', history: false }), events });
    expect(around(HOUR, session.kindsAt)).toEqual([['failed'], []]);
  });
});

describe('lost', () => {
  test('a killed run fires at once, and closes after an hour', () => {
    const run = runOf([init()]);
    run.end({ signal: 'SIGKILL' }, MINUTE);
    expect([run.kindsAt(MINUTE), ...around(MINUTE + HOUR, run.kindsAt)]).toEqual([['lost'], ['lost'], []]);
  });

  test('a run that only its transcript shows is lost, and not stuck, once it has saved its total and gone', () => {
    const rows = [prompt('Go'), call('t1', 'Read'), { type: 'cost-state', session_id: 's1' }, toolResult('t1')];
    expect(
      runOf(
        rows.map((message) => row(message, 'sdk-cli')),
        { kind: 'file' },
      ).kindsAt(20 * MINUTE),
    ).toEqual(['lost']);
  });
});

describe('denied', () => {
  test('a turn that succeeds despite a denial names the tool, and closes after an hour', () => {
    const run = runOf([init(), result({ permission_denials: [{ tool_name: 'Bash' }] })]);
    expect(around(HOUR, run.conditionsAt)).toMatchObject([
      [{ kind: 'denied', what: 'A turn ended as a success although permission was denied for Bash' }],
      [],
    ]);
  });
});

describe('retrying', () => {
  test('it fires after a minute of retries without a break', () => {
    const run = runOf([init(), retry(529)]);
    run.write([reply(), retry(529)], 30 * SECOND);
    run.write([retry(null, 'unknown')], 60 * SECOND);
    expect(around(90 * SECOND, run.kindsAt)).toEqual([[], ['retrying']]);
  });

  test.each([
    [401, 'authentication_failed'],
    [400, 'billing_error'],
  ])('a retry after %i %s fires at once', (status, error) => {
    expect(runOf([init(), retry(status, error)]).conditionsAt(0)).toMatchObject([{ kind: 'retrying', cause: error }]);
  });
});

describe('usage windows', () => {
  const window = (fields) => rateLimit({ rateLimitType: 'five_hour', resetsAt: (T0 + 2 * HOUR) / 1000, ...fields });
  const blocked = () => [init(), window({ status: 'rejected', utilization: 1 }), result({ is_error: true })];

  test.each([
    [0.89, []],
    [0.9, ['quota']],
  ])('a window that is used to %d raises %j until its reset', (utilization, kinds) => {
    const run = runOf([init(), window({ status: 'allowed_warning', utilization }), result()]);
    expect(around(2 * HOUR, run.kindsAt)).toEqual([kinds, []]);
  });

  test('a refused request is rate limited until the reset, in place of a failure and a quota warning', () => {
    const run = runOf(blocked());
    expect([run.kindsAt(0), ...around(2 * HOUR, run.kindsAt)]).toEqual([['rate_limited'], ['rate_limited'], []]);
  });

  test('with rate_limited switched off, the failure and the quota warning take its place', () => {
    expect(runOf(blocked(), { rules: { rate_limited: { enabled: false } } }).kindsAt(0)).toEqual(['failed', 'quota']);
  });

  test('a limit that gives no reset ends after an hour', () => {
    const run = runOf([init(), rateLimit({ status: 'rejected' }), result({ is_error: true })]);
    expect(around(HOUR, run.kindsAt)).toEqual([['rate_limited'], []]);
  });
});

describe('host_offline', () => {
  test('a live run whose agent falls silent raises it, and a finished one does not', () => {
    const [live, finished] = [runOf([init()]), runOf([init(), result()])];
    for (const run of [live, finished]) run.silentSince = 0;
    expect(around(OFFLINE_AFTER_MS, live.kindsAt)).toEqual([[], ['host_offline']]);
    expect(finished.kindsAt(OFFLINE_AFTER_MS)).toEqual([]);
  });
});

describe('what raises nothing', () => {
  test.each([
    ['an hour ago', HOUR, []],
    ['just now', 0, ['failed']],
  ])('in a log that is still growing, only what is new counts: a failure %s', (_when, age, kinds) => {
    const timestamp = new Date(T0 - age).toISOString();
    const messages = [init(), maxTurns()].map((message) => ({ ...message, timestamp }));
    expect(runOf(messages, { kind: 'file', historyBefore: T0 - 10 * MINUTE }).kindsAt(0)).toEqual(kinds);
  });

  test('an interactive session, although it loops, fails and falls silent', () => {
    const messages = [
      prompt('Go'),
      ...times(6, () => failing('make')),
      reply({ model: '<synthetic>', error: 'billing_error' }),
    ];
    const session = runOf(
      messages.map((message) => row(message)),
      { kind: 'file' },
    );
    session.silentSince = 0;
    expect([session.kindsAt(0), session.kindsAt(20 * MINUTE)]).toEqual([[], []]);
  });
});
