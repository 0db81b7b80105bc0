import { beforeEach, describe, expect, test } from 'vitest';
import { acceptRemoval, undoRemoval } from '@/lib/health/store/removals';
import { renameProject } from '@/lib/pipeline/rename-project';
import { savePolicy } from '@/lib/pipeline/save-policy';
import { listFindings } from '@/lib/views/health/findings';
import { loadServerStatuses } from '@/lib/views/health/servers';
import { onOneDatabase } from '../../../support/databases';
import { DAY, MINUTE, SECOND, T0 } from '../../../support/feed';
import { init, prompt, result, row } from '../../../support/messages';
import { hostNamed, Timeline } from '../../../support/timeline';

const STATUS_OF = { c: 'connected', p: 'pending', f: 'failed', a: 'needs-auth' };
const PLACE = { server: 'db', project: 'api', host: 'build-01' };

function fleetOn(context) {
  const fleet = {
    /** Each letter is a session that lists `db` with that status, and a dash is one that does not list it. */
    async run(letters, { apart = MINUTE, ...place } = {}) {
      for (const letter of letters) {
        fleet.timeline.now += apart;
        const mcp_servers = letter === '-' ? [] : [{ name: 'db', status: STATUS_OF[letter] }];
        await fleet.timeline.finishedRun([init({ mcp_servers }), result()], place);
      }
    },
    statuses: () => loadServerStatuses(context.db, { from: fleet.timeline.now - 7 * DAY, now: fleet.timeline.now }),
    require: (...requiredServers) => savePolicy(context.db, '', { requiredServers }, fleet.timeline.now),
    accept: (hosts = [PLACE.host]) => acceptRemoval(context.db, { ...PLACE, hosts }, fleet.timeline.now),
    codes: async () => (await listFindings(context.db, { limit: 50 })).items.map(({ code }) => code),
    /** An alert resolves ten seconds after a review finds that its cause has gone. */
    async openAlerts() {
      const elapsed = fleet.timeline.now - T0;
      await fleet.timeline.at(elapsed);
      return fleet.timeline.kindsAt(elapsed + 10 * SECOND);
    },
  };
  beforeEach(() => {
    fleet.timeline = new Timeline(context.db);
  });
  return fleet;
}

onOneDatabase((context) => {
  const fleet = fleetOn(context);
  const { run, statuses, require, accept, codes, openAlerts } = fleet;

  test.each([
    ['stopped listing it', 'cc--', 'missing', true, 's3'],
    ['stopped listing a server that was always pending', 'pp-', 'missing', true, 's3'],
    ['dropped it after it failed', 'cf-', 'missing', true, 's2'],
    ['listed it only once', '--c-', 'missing', false, 's4'],
    ['never signed in to it', 'aa-', 'missing', false, 's1'],
    ['added it broken', '--f', 'failed', true, 's3'],
    ['has it again', 'c-c', 'connected', false, 's3'],
    ['has it again, pending', 'p-p', 'pending', false, 's1'],
  ])(
    'with no policy, a host that %s (%s) shows it as %s, lost: %s, since %s',
    async (_what, letters, state, isLost, sinceSessionId) => {
      await run(letters);
      expect(await statuses()).toMatchObject([{ state, isLost, sinceSessionId }]);
    },
  );

  test('a transcript shows the servers that it names, and neither it nor a job loses those of the other', async () => {
    await run('c');
    fleet.timeline.now += MINUTE;
    const attachment = { type: 'deferred_tools_delta', addedNames: ['mcp__mail__send'] };
    const rows = [prompt('Hello'), prompt('', { type: 'attachment', attachment })].map((one) => row(one));
    await fleet.timeline.run(rows, { kind: 'file', project: 'api' });
    const states = async () => (await statuses()).map(({ server, state }) => `${server} ${state}`);
    expect(await states()).toEqual(['db connected', 'mail connected']);
    await run('c');
    expect(await states()).toEqual(['db connected', 'mail connected']);
  });

  test('a required server has been missing since before the week that the policy checked', async () => {
    await run('---', { apart: 5 * DAY });
    await require('db');
    expect(await statuses()).toMatchObject([{ isLost: true, isRequired: true, sinceSessionId: 's1', sessions: 3 }]);
    await require();
    expect(await statuses()).toEqual([]);
  });

  describe('accepting a removal', () => {
    test('ends the alert about a failure, and holds only until the server is tried again', async () => {
      await run('f');
      expect(await openAlerts()).toEqual(['unhealthy']);
      await accept();
      await run('-');
      expect([await openAlerts(), await codes(), await statuses()]).toMatchObject([
        [],
        ['server_failed'],
        [{ isLost: false }],
      ]);
      await run('f');
      expect([await openAlerts(), await statuses()]).toMatchObject([
        ['unhealthy'],
        [{ isLost: true, acceptedAt: null }],
      ]);
    });

    test('covers that host’s later sessions and no other host, and a loss after the server returns is news', async () => {
      await run('ccccccccc-');
      await accept();
      await run('-');
      expect([await codes(), await openAlerts()]).toEqual([['server_removed', 'server_removed'], []]);
      await run('-', { host: hostNamed('other') });
      expect((await codes())[0]).toBe('server_gone');
      await run('cccccccc-');
      await require();
      expect([await codes(), await statuses()]).toMatchObject([
        ['server_gone', 'server_gone', 'server_removed', 'server_removed'],
        [{ host: 'build-01', isLost: true, acceptedAt: null }, { host: 'other' }],
      ]);
    });

    test('is refused for a server that is not lost or is required, and gives way to a later policy', async () => {
      await run('c-');
      await expect(accept([PLACE.host, 'other'])).rejects.toMatchObject({ code: 'not_found' });
      expect(await statuses()).toMatchObject([{ isLost: true }]);
      await accept();
      await require('db');
      expect(await statuses()).toMatchObject([{ isLost: true, acceptedAt: null }]);
      await expect(accept()).rejects.toMatchObject({ code: 'required_by_policy' });
    });

    test('follows a renamed project', async () => {
      await run('c-');
      await accept();
      await renameProject(context.db, { from: 'api', to: 'web' });
      expect(await statuses()).toMatchObject([{ project: 'web', isLost: false }]);
    });
  });
});

onOneDatabase((context) => {
  const { run, statuses, require, accept, codes, openAlerts } = fleetOn(context);

  test.each(['cfff', 'c---'])('a loss that is older than the range keeps its date (%s)', async (letters) => {
    await run(letters, { apart: letters === 'cfff' ? 60 * DAY : 20 * DAY });
    expect(await statuses()).toMatchObject([{ isLost: true, sinceSessionId: 's2', sessions: 3 }]);
  });

  test('a required glob is lost from when no server met it, until one does', async () => {
    await run('c--', { apart: 10 * DAY });
    await require('d*');
    const ofGlob = async () => (await statuses()).filter(({ server }) => server === 'd*');
    expect(await ofGlob()).toMatchObject([{ isLost: true, sinceSessionId: 's2' }]);
    await run('c');
    expect(await ofGlob()).toEqual([]);
  });

  test('accepting a removal ends its finding and alert, and undoing it brings both back', async () => {
    const seen = async () => [await codes(), await openAlerts(), await statuses()];
    await run('ccc-');
    const lost = [['server_gone'], ['unhealthy'], [{ isLost: true, acceptedAt: null }]];
    expect(await seen()).toMatchObject(lost);
    expect([await accept(), await accept()]).toEqual([['s4'], []]);
    expect(await seen()).toMatchObject([['server_removed'], [], [{ isLost: false, acceptedAt: expect.any(String) }]]);
    await undoRemoval(context.db, PLACE);
    expect(await seen()).toMatchObject(lost);
    await expect(undoRemoval(context.db, PLACE)).rejects.toMatchObject({ code: 'not_found' });
  });
});
