import { beforeEach, expect, test } from 'vitest';
import { onOneDatabase } from '../../support/databases';
import { deliver, eventsOf, HOUR, importFiles, MINUTE, PUBLIC_URL, SECOND, sourceOf, T0 } from '../../support/feed';
import { call, init, prompt, rateLimit, reply, result, row, system, toolResult } from '../../support/messages';
import { Timeline } from '../../support/timeline';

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

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  test('a hung call fires at its deadline, says what and where, and links to its event', async () => {
    const hung = call('t1', 'Bash', { command: 'npm test', timeout: 9 * MINUTE });
    await timeline.run([init(), hung], { project: 'shop' });
    expect(await timeline.at(10 * MINUTE - SECOND)).toEqual([]);
    expect(await timeline.at(10 * MINUTE)).toMatchObject([
      {
        kind: 'stuck',
        severity: 'critical',
        summary: 'Bash `npm test` has run 10 min; its limit is 10 min (shop on build-01)',
        since: new Date(T0).toISOString(),
        advice: expect.stringContaining('timeout'),
        eventUrl: `${PUBLIC_URL}/sessions/s1?event=${hung.uuid}`,
      },
    ]);
  });

  test('a run that never starts is stuck', async () => {
    await timeline.run([reply({ model: '<synthetic>' })]);
    expect(await timeline.at(6 * MINUTE)).toMatchObject([{ what: expect.stringMatching(/^The run has not started/) }]);
  });

  test('a project’s threshold overrules the team’s, applies to open sessions, and can be given back', async () => {
    await timeline.run([init()], { project: 'quick' });
    await timeline.run([init()], { project: 'slow' });
    await timeline.setRule('stuck', { modelSilenceSeconds: 20 });
    await timeline.setRule('stuck', { modelSilenceSeconds: 900 }, 'slow');
    expect(await timeline.at(20 * SECOND)).toMatchObject([{ projects: ['quick'] }]);
    expect(await timeline.setRule('stuck', { modelSilenceSeconds: null }, 'slow')).toMatchObject({
      modelSilenceSeconds: 20,
      projects: [],
    });
    expect(await timeline.at(21 * SECOND)).toMatchObject([{ projects: ['quick', 'slow'] }]);
  });

  test('a rule that is switched off closes its alerts and opens none', async () => {
    await timeline.finishedRun([init(), maxTurns()]);
    await timeline.at(0);
    await timeline.setRule('failed', { enabled: false });
    await timeline.finishedRun([init(), maxTurns()]);
    await timeline.at(SECOND);
    expect(await timeline.alerts()).toMatchObject([{ state: 'resolved', ending: 'switched_off' }]);
  });

  test('the fifth identical failure in a row is a loop, however the call is described', async () => {
    const run = await timeline.run([init(), ...times(4, () => failing('make'))]);
    expect(await timeline.at(0)).toEqual([]);
    await run.write(failing('make'));
    expect(await timeline.at(SECOND)).toMatchObject([
      { what: 'Bash `make` has failed 5 times in a row with the same input' },
    ]);
    await run.write([call('edit', 'Edit'), toolResult('edit')]);
    await timeline.at(2 * SECOND);
    expect(await timeline.at(12 * SECOND)).toEqual([]);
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
  ])('failures with %s are no loop', async (_what, messages) => {
    await timeline.run([init(), ...messages()]);
    expect(await timeline.at(SECOND)).toEqual([]);
  });

  test('failures are grouped by project and reason, and close after an hour with no more', async () => {
    await timeline.finishedRun([init(), maxTurns()], { project: 'a' });
    await timeline.finishedRun([init(), maxTurns()], { project: 'b' });
    await timeline.finishedRun([init(), result({ is_error: true, api_error_status: 400 })], { project: 'a' });
    expect(await timeline.at(30 * MINUTE)).toHaveLength(3);
    await timeline.finishedRun([init(), maxTurns()], { project: 'a' });
    await timeline.at(30 * MINUTE);
    expect(await timeline.at(90 * MINUTE - SECOND)).toMatchObject([{ sessionIds: ['s1', 's4'] }]);
    expect(await timeline.at(90 * MINUTE)).toEqual([]);
  });

  test('a failure that has closed does not fire again when its transcript arrives', async () => {
    await timeline.finishedRun([init(), maxTurns()]);
    await timeline.at(0);
    await timeline.at(2 * HOUR);
    await timeline.run([row(prompt('Go'), 'sdk-cli')], { id: 's1', kind: 'file' });
    expect(await timeline.at(2 * HOUR)).toEqual([]);
  });

  test('a failed turn of a run that takes input fires, and resolves only when a turn succeeds', async () => {
    const run = await timeline.run([init(), maxTurns()], { takesInput: true });
    await timeline.at(0);
    await run.write([init()]);
    await timeline.at(SECOND);
    expect(await timeline.kindsAt(MINUTE)).toEqual(['failed']);
    await run.write([result()]);
    await timeline.at(MINUTE);
    expect(await timeline.at(MINUTE + 10 * SECOND)).toEqual([]);
  });

  test('retries fire after a minute without a break', async () => {
    const run = await timeline.run([init(), retry(529)]);
    await timeline.at(30 * SECOND);
    await run.write([reply(), retry(529)]);
    await timeline.at(60 * SECOND);
    await run.write([retry(null, 'unknown')]);
    expect(await timeline.at(89 * SECOND)).toEqual([]);
    expect(await timeline.kindsAt(90 * SECOND)).toEqual(['retrying']);
  });

  test.each([
    [401, 'authentication_failed'],
    [400, 'billing_error'],
  ])('a retry after %i %s fires at once', async (status, error) => {
    await timeline.run([init(), retry(status, error)]);
    expect(await timeline.kindsAt(0)).toEqual(['retrying']);
  });

  test('quota fires at 90%, once for all who share the window, and routine notes raise nothing', async () => {
    const used = (utilization) =>
      rateLimit({
        status: 'allowed_warning',
        overageStatus: 'rejected',
        rateLimitType: 'seven_day',
        resetsAt: (T0 + HOUR) / 1000,
        utilization,
      });
    await timeline.finishedRun([init(), used(0.89), rateLimit({ status: 'rejected', isUsingOverage: true }), result()]);
    expect(await timeline.at(0)).toEqual([]);
    for (const project of ['a', 'b']) await timeline.finishedRun([init(), used(0.9), result()], { project });
    expect(await timeline.at(0)).toMatchObject([
      { what: expect.stringMatching(/^90% of the weekly usage limit is used; it resets in 1 h/), projects: ['a', 'b'] },
    ]);
  });

  test('a window that one session hits ends another’s warning, and is lifted when its host is let through', async () => {
    const window = { rateLimitType: 'five_hour', resetsAt: (T0 + HOUR) / 1000 };
    await timeline.finishedRun([init(), rateLimit({ ...window, status: 'allowed', utilization: 0.95 }), result()]);
    await timeline.at(MINUTE);
    await timeline.finishedRun([init(), rateLimit({ ...window, status: 'rejected' }), result({ is_error: true })]);
    expect(await timeline.kindsAt(2 * MINUTE)).toEqual(['rate_limited']);
    await timeline.finishedRun([init(), rateLimit({ ...window, status: 'allowed', utilization: 0.1 }), result()]);
    await timeline.at(3 * MINUTE);
    expect(await timeline.kindsAt(4 * MINUTE)).not.toContain('rate_limited');
  });

  test('a run that a limit ended is a failure if the limit has reset by the time that we hear of it', async () => {
    await timeline.finishedRun([
      init(),
      rateLimit({ status: 'rejected', resetsAt: (T0 - MINUTE) / 1000 }),
      result({ is_error: true }),
    ]);
    expect(await timeline.kindsAt(0)).toEqual(['failed']);
  });

  test('a loop that arrives whole, and ends green, is still told', async () => {
    const channel = await timeline.channel({ groupWaitSeconds: 10 });
    await timeline.finishedRun([init(), ...times(12, () => failing('make')), result()]);
    for (const seconds of [1, 11, 20]) await timeline.at(seconds * SECOND);
    expect(channel.told()).toEqual(['firing looping', 'resolved looping']);
  });

  test('a run that only its transcript shows is not stuck once it has saved its total and gone', async () => {
    const rows = [prompt('Go'), call('t1', 'Read'), { type: 'cost-state' }, toolResult('t1')];
    await timeline.run(
      rows.map((message) => row(message, 'sdk-cli')),
      { kind: 'file' },
    );
    expect(await timeline.kindsAt(20 * MINUTE)).toEqual(['lost']);
  });

  test('history raises nothing', async () => {
    const denied = result({ permission_denials: [{ tool_name: 'Bash' }] });
    const blocked = rateLimit({ status: 'rejected', resetsAt: (T0 + HOUR) / 1000 });
    await importFiles(context.db, [
      [init({ mcp_servers: [{ name: 'db', status: 'failed' }] }), denied, init(), blocked, maxTurns()],
    ]);
    expect(await timeline.at(0)).toEqual([]);
  });

  test('in a log that is still growing, only what is new raises an alert', async () => {
    const run = (session_id, at) =>
      [init(), maxTurns()].map((message) => ({ ...message, session_id, timestamp: new Date(at).toISOString() }));
    const source = sourceOf({ history: false, ended: false, historyBefore: T0 - 10 * MINUTE });
    await deliver(context.db, [{ source, events: eventsOf([...run('old', T0 - HOUR), ...run('new', T0)]) }]);
    expect(await timeline.at(0)).toMatchObject([{ sessionIds: ['new'] }]);
  });

  test('a failure that a spool delivers hours late is not history', async () => {
    const source = sourceOf({ kind: 'child', history: false });
    await deliver(context.db, [{ source, events: eventsOf([init(), maxTurns()], { readAt: T0 - 5 * HOUR }) }]);
    expect(await timeline.kindsAt(0)).toEqual(['failed']);
  });

  test('an interactive session raises nothing', async () => {
    const error = row(reply({ model: '<synthetic>', error: 'billing_error' }));
    const run = await timeline.run(
      [row(prompt('Go')), ...times(6, () => failing('make')).map((message) => row(message)), error],
      { kind: 'file' },
    );
    run.fallSilent();
    expect([await timeline.at(0), await timeline.at(20 * MINUTE)]).toEqual([[], []]);
  });
});
