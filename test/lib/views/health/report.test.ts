import { beforeEach, expect, test } from 'vitest';
import { healthReport } from '@/lib/views/health/report';
import { onBothDatabases } from '../../../support/databases';
import { DAY, HOUR, SECOND, T0 } from '../../../support/feed';
import { call, init, rateLimit, reply, result, row, system, toolResult } from '../../../support/messages';
import { hostNamed, Timeline } from '../../../support/timeline';

const iso = (at) => new Date(at).toISOString();

onBothDatabases((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });
  const report = (from = T0, project = undefined) => healthReport(context.db, { from, project, now: timeline.now });

  test('says which host lost which server, since when and on which version, also from before the range', async () => {
    const seen = [
      ['failed', '2.1.1'],
      ['connected', '2.1.1'],
      ['failed', '2.1.2'],
      ['pending', '2.1.2'],
      ['needs-auth', '2.1.2'],
      ['failed', '2.1.3'],
    ];
    for (const [day, [status, claude_code_version]] of seen.entries()) {
      timeline.now = T0 + day * DAY;
      await timeline.finishedRun([init({ claude_code_version, mcp_servers: [{ name: 'db', status }] }), result()]);
    }
    await timeline.finishedRun([init({ mcp_servers: [{ name: 'db', status: 'connected' }] })], {
      host: hostNamed('other'),
    });
    expect((await report(T0 + 5 * DAY)).servers).toMatchObject([
      {
        host: 'build-01',
        state: 'failed',
        isLost: true,
        since: iso(T0 + 2 * DAY),
        version: '2.1.2',
        sessions: 3,
        sinceSessionId: 's3',
      },
      { host: 'other', state: 'connected', isLost: false },
    ]);
  });

  test('lists unknown endings, message types and versions, with counts and the latest session', async () => {
    const on = (claude_code_version) => init({ claude_code_version });
    await timeline.finishedRun([on('2.1.359'), system('novel'), system('novel'), result()]);
    timeline.now += HOUR;
    await timeline.finishedRun([on('nightly'), system('novel'), result({ terminal_reason: 'odd' })], {
      project: 'web',
    });
    await timeline.finishedRun([on('2.1.358'), system('memory_recall'), result()]);
    await timeline.finishedRun([on('2.1.40'), result()]);
    const latest = { exampleSessionId: 's2', lastSeenAt: iso(T0 + HOUR) };
    expect((await report()).unknowns).toEqual([
      { kind: 'ending', name: 'odd', events: 1, sessions: 1, ...latest },
      { kind: 'message', name: 'system/novel', events: 3, sessions: 2, ...latest },
      { kind: 'version', name: '2.1.359', events: null, sessions: 1, exampleSessionId: 's1', lastSeenAt: iso(T0) },
      { kind: 'version', name: 'nightly', events: null, sessions: 1, ...latest },
    ]);
    expect((await report(T0, 'api')).unknowns.map(({ name }) => name)).toEqual(['system/novel', '2.1.359']);
    expect((await report(T0 + DAY)).unknowns).toEqual([]);
  });

  test('versions have their failures among the runs that ended, and their tokens', async () => {
    const on = (claude_code_version) => init({ claude_code_version });
    await timeline.finishedRun([on('2.1.9'), reply({ used: { read: 90 } }), result()]);
    await timeline.finishedRun([on('2.1.10'), result({ is_error: true })]);
    await timeline.finishedRun([on('2.1.10'), result()], { project: 'other' });
    await timeline.run([on('2.1.10')]);
    expect((await report()).versions).toMatchObject([
      { version: '2.1.10', sessions: 3, ended: 2, failed: 1 },
      { version: '2.1.9', sessions: 1, failed: 0, tokens: { input: 10, cacheRead: 90 } },
    ]);
    expect((await report(T0, 'other')).versions).toMatchObject([{ sessions: 1 }]);
  });

  test('tools have their calls, errors and p95', async () => {
    const stamp = (seconds) => ({ timestamp: iso(T0 + seconds * SECOND) });
    const calls = Array.from({ length: 20 }, (_, index) => [
      call(`t${index}`, 'Bash', {}, stamp(0)),
      toolResult(`t${index}`, '', { isError: index < 5, ...stamp(index + 1) }),
    ]);
    await timeline.run([init(), ...calls.flat(), call('open', 'Read')]);
    expect((await report()).tools).toEqual([
      { tool: 'Bash', calls: 20, errors: 5, p95Ms: 19_000 },
      { tool: 'Read', calls: 1, errors: 0, p95Ms: null },
    ]);
  });

  test('retries count by status and hour, once although the transcript has them too', async () => {
    const retry = (error_status) => system('api_retry', { attempt: 1, error_status });
    const run = await timeline.run([init(), retry(529), retry(529), retry(null)]);
    await timeline.run([row(system('api_error', { retryAttempt: 1, error: { status: 529 } }))], {
      id: run.id,
      kind: 'file',
    });
    timeline.now += HOUR;
    await run.write([retry(429)]);
    expect((await report()).retries.counts).toEqual([
      { at: iso(T0), httpStatus: 529, retries: 2 },
      { at: iso(T0), httpStatus: null, retries: 1 },
      { at: iso(T0 + HOUR), httpStatus: 429, retries: 1 },
    ]);
  });

  test('a usage window shows the most that any host saw of it', async () => {
    const used = (utilization) =>
      rateLimit({ status: 'allowed', unifiedWindows: { five_hour: { utilization, resetsAt: (T0 + HOUR) / 1000 } } });
    await timeline.run([init(), used(0.7)]);
    await timeline.run([init(), used(0.4)], { host: hostNamed('other') });
    expect((await report()).windows).toMatchObject([
      { window: 'five_hour', utilization: 0.7, resetsAt: iso(T0 + HOUR), hosts: ['build-01', 'other'] },
    ]);
  });
});
