import { beforeEach, expect, test } from 'vitest';
import { onOneDatabase } from '../../../support/databases';
import { HOUR, importFiles, MINUTE, PUBLIC_URL, SECOND, T0 } from '../../../support/feed';
import { call, init, prompt, rateLimit, result, row, toolResult } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

const maxTurns = () => result({ subtype: 'error_max_turns', is_error: true });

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

  test('a loop that arrives whole, and ends green, is still sent', async () => {
    const channel = await timeline.channel({ groupWaitSeconds: 10 });
    const loop = Array.from({ length: 12 }, (_, n) => [
      call(`t${n}`, 'Bash'),
      toolResult(`t${n}`, 'no', { isError: true }),
    ]);
    await timeline.finishedRun([init(), ...loop.flat(), result()]);
    for (const seconds of [1, 11, 20]) await timeline.at(seconds * SECOND);
    expect(channel.received()).toEqual(['firing looping', 'resolved looping']);
  });

  test('history raises nothing', async () => {
    const denied = result({ permission_denials: [{ tool_name: 'Bash' }] });
    const blocked = rateLimit({ status: 'rejected', resetsAt: (T0 + HOUR) / 1000 });
    await importFiles(context.db, [
      [init({ mcp_servers: [{ name: 'db', status: 'failed' }] }), denied, init(), blocked, maxTurns()],
    ]);
    expect(await timeline.at(0)).toEqual([]);
  });
});
