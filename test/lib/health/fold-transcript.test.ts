import { expect, test } from 'vitest';
import { findings } from '@/db/schema/health';
import { savePolicy } from '@/lib/pipeline/save-policy';
import { storeUsageReport } from '@/lib/sessions/store/usage-report';
import { loadWindows } from '@/lib/views/health/limits';
import { onOneDatabase } from '../../support/databases';
import { allSessions, DAY, HOUR, importFiles, liveSource, T0 } from '../../support/feed';
import { nextUuid } from '../../support/ids';
import { init, inSession, prompt, row } from '../../support/messages';

const delta = (attachment, entrypoint) =>
  row(
    {
      type: 'attachment',
      session_id: 's1',
      uuid: nextUuid(),
      attachment: { type: 'deferred_tools_delta', ...attachment },
    },
    entrypoint,
  );
const BROKEN = {
  addedNames: ['mcp__tickets__lookup'],
  failedMcpServers: [{ name: 'my.db', error: 'Connection closed' }],
};
const asked = (permissionMode, entrypoint) => row(prompt('Go', { permissionMode, version: '2.1.100' }), entrypoint);

onOneDatabase((context) => {
  const stored = async () =>
    (await context.db.select().from(findings).orderBy(findings.code)).map(({ code, subject, raisedAt }) => [
      code,
      subject,
      raisedAt !== null,
    ]);

  test('a transcript’s failed MCP server is a finding with no content sent, and clears when its tools appear', async () => {
    const rows = [asked('default'), delta(BROKEN)];
    await importFiles(context.db, [rows], { content: 'none' });
    expect(await allSessions(context.db)).toMatchObject([{ failedServers: ['my.db'] }]);
    await importFiles(context.db, [[...rows, delta({ addedNames: ['mcp__my_db__query'] })]]);
    expect(await stored()).toEqual([['server_recovered', 'my.db', false]]);
  });

  test.each([
    ['cli', false],
    ['sdk-cli', true],
  ])(
    'a transcript from %s is held to the policy’s version and mode, and to nothing that it cannot show',
    async (entrypoint, alerts) => {
      const policy = {
        version: '>=2.1.300',
        permissionModes: ['default'],
        requiredTools: ['Bash'],
        requiredServers: ['docs'],
      };
      await savePolicy(context.db, '', policy, T0);
      await liveSource(context.db, { kind: 'file' }).write([
        asked('default', entrypoint),
        asked('bypassPermissions', entrypoint),
      ]);
      expect(await stored()).toEqual([
        ['mode_forbidden', 'bypassPermissions', alerts],
        ['version_forbidden', '2.1.100', alerts],
      ]);
    },
  );

  test('a stream’s init replaces what its transcript showed', async () => {
    await importFiles(context.db, [
      [asked('default'), delta(BROKEN)],
      [init({ mcp_servers: [{ name: 'my.db', status: 'connected' }] })],
    ]);
    expect(await stored()).toEqual([]);
  });

  test('two accounts whose 5-hour windows reset together are listed apart', async () => {
    for (const [index, user] of ['ops', 'web'].entries()) {
      await liveSource(context.db, { kind: 'file', user }).write(inSession(user, [asked('default')]));
      const windows = [
        { name: 'five_hour', utilization: 0.2 + index / 2, resetsAt: T0 + HOUR },
        { name: 'seven_day', utilization: 0.1, resetsAt: T0 + (2 + index) * DAY },
      ];
      await storeUsageReport(context.db, { sessionId: user, windows }, T0);
    }
    const listed = (await loadWindows(context.db, { from: T0, now: T0 })).filter(
      ({ window }) => window === 'five_hour',
    );
    expect(listed.map(({ users, utilization }) => [...users, utilization]).sort()).toEqual([
      ['ops', 0.2],
      ['web', 0.7],
    ]);
  });
});
