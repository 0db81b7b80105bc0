import { expect, test } from 'vitest';
import { loadOverview } from '@/lib/views/sessions/overview';
import { onBothDatabases } from '../../../support/databases';
import { init, result, system } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

onBothDatabases((context) => {
  test('sessions with one cause are one group, so a storm leaves room for other problems', async () => {
    const timeline = new Timeline(context.db);
    const retry = (error_status) => system('api_retry', { attempt: 1, retry_delay_ms: 30_000, error_status });
    for (let index = 0; index < 21; index++) await timeline.run([init(), retry(529)], { project: `p${index % 3}` });
    await timeline.run([init(), retry(401)], { id: 'expired-key' });
    for (const project of ['api', 'api', 'web']) {
      await timeline.finishedRun([init(), result({ is_error: true })], { project });
      await timeline.finishedRun([init({ mcp_servers: [{ name: 'db', status: 'failed' }] }), result()], { project });
    }

    const { groups, items, total } = (await loadOverview(context.db, timeline.readContext)).attention;
    const statusOf = (id) => items.find((session) => session.id === id).status;
    expect(
      groups.map(({ sessionIds, total, projectCount }) => [
        statusOf(sessionIds[0]),
        total,
        sessionIds.length,
        projectCount,
      ]),
    ).toEqual([
      ['retrying', 21, 10, 3],
      ['retrying', 1, 1, 1],
      ['failed', 1, 1, 1],
      ['failed', 2, 2, 1],
      ['succeeded', 1, 1, 1],
      ['succeeded', 2, 2, 1],
    ]);
    expect([items.map(({ id }) => id), total]).toEqual([groups.flatMap(({ sessionIds }) => sessionIds), 28]);
  });
});
