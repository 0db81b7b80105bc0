import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { setAside } from '@/db/schema/set-aside';
import { countStale } from '@/lib/costs/store/reprice';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { rederiveStep } from '@/lib/pipeline/rederive';
import { repriceStep } from '@/lib/pipeline/reprice';
import { savePolicy } from '@/lib/pipeline/save-policy';
import { ingestOrSetAside } from '@/lib/pipeline/set-aside/batches';
import { RETRY_EVERY_MS, retrySetAside, retryStep } from '@/lib/pipeline/set-aside/retry';
import { discardSetAside } from '@/lib/pipeline/set-aside/store';
import { expireStep } from '@/lib/retention/expire';
import { purgeContent } from '@/lib/retention/purge';
import { countOutdated } from '@/lib/sessions/store/sessions';
import { loadSettings } from '@/lib/settings/store';
import { loadSession } from '@/lib/views/sessions/detail';
import { listSetAside } from '@/lib/views/set-aside';
import { emptyTables, onBothDatabases } from '../../../support/databases';
import {
  allSessions,
  DAY,
  fileOf,
  HOST,
  importFiles,
  MINUTE,
  readContextAt,
  serverTimeAt,
  T0,
} from '../../../support/feed';
import { init, inSession, prompt, reply, result } from '../../../support/messages';
import { damageState, refuseEvents, refuseRows } from '../../../support/poison';
import { recording } from '../../../support/recordings';
import { allEvents } from '../../../support/session-data';
import { Timeline } from '../../../support/timeline';

const tools = recording('2.1.358/tools');
const logOf = (id) => inSession(id, [init(), reply(), result()]);

onBothDatabases((context) => {
  async function send(...parts) {
    const batch = validateBatch(JSON.parse(JSON.stringify({ version: 1, sentAt: T0, host: HOST, parts })));
    return (await ingestOrSetAside(context.db, [batch], serverTimeAt(T0))).receipts[0];
  }
  const listed = async () => (await listSetAside(context.db, { limit: 50 })).items;
  const retry = async (id, now = T0) => (await retrySetAside(context.db, id, now)).reason;
  const everything = async () => [
    await allSessions(context.db),
    await Promise.all((await allSessions(context.db)).map(({ id }) => allEvents(context.db, id))),
  ];

  test('one event that fails in SQL is set aside alone, once, and trying again stores it as if it never had', async () => {
    const parts = [fileOf(logOf('before')), fileOf(tools.stream), fileOf(logOf('after'))];
    const { accepted } = await send(...parts);
    const expected = await everything();
    await emptyTables(context.db);

    const bad = parts[1].events.findLast(({ content }) => content?.inputs);
    const heal = await refuseEvents(context.db, { key: bad.key });
    const reason = 'refused by a test (P0001)';
    const receipt = { accepted: accepted - 1, rejected: [{ position: bad.position, reason }] };
    expect([await send(...parts), await send(...parts)]).toMatchObject([receipt, receipt]);
    expect(await retry(tools.id)).toBe(reason);
    expect(await listed()).toMatchObject([{ id: tools.id, host: HOST.name, steps: ['ingest'], events: 1, reason }]);

    await heal();
    expect([await retry(tools.id), await listed(), await everything()]).toEqual([null, [], expected]);
  });

  test('the events of a session with a damaged state wait, and trying again rebuilds it with no figure changed', async () => {
    const { source, events } = fileOf(tools.stream);
    await send({ source, events });
    const expected = await everything();
    await emptyTables(context.db);

    await send({ source: { ...source, ended: false }, events: events.slice(0, 6) });
    await damageState(context.db, tools.id);
    expect((await send({ source, events: events.slice(6) })).accepted).toBe(0);
    expect(await listed()).toMatchObject([{ id: tools.id, events: events.length - 6 }]);
    expect([await retry(tools.id), await everything()]).toEqual([null, expected]);
  });

  test('a session with a damaged state still opens, and does not stop a policy from being saved', async () => {
    await send(fileOf(logOf('bad')), fileOf(logOf('good')));
    await damageState(context.db, 'bad');
    expect(await loadSession(context.db, 'bad', readContextAt(T0))).toMatchObject({ status: 'succeeded', init: null });
    await savePolicy(context.db, '', { requiredServers: ['tickets'] }, T0);
    expect(await loadSession(context.db, 'good', readContextAt(T0))).toMatchObject({ findingCount: 1 });
  });

  test.each([
    ['cannot be read', (db) => damageState(db, 'bad')],
    ['is missing', (db) => db.execute(sql`delete from session_states where session_id = 'bad'`)],
  ])(
    'a session whose state %s stops no other’s alert, and gets its own once it is tried again',
    async (_what, harm) => {
      const timeline = new Timeline(context.db);
      await timeline.setRule('stuck', { modelSilenceSeconds: 20 });
      for (const id of ['a', 'bad', 'c']) await timeline.run([init(), prompt('Go')], { id, project: id });
      await harm(context.db);
      const alerting = async (elapsed) => (await timeline.at(elapsed)).flatMap(({ sessionIds }) => sessionIds).sort();
      expect(await alerting(30_000)).toEqual(['a', 'c']);
      expect(await listed()).toMatchObject([{ id: 'bad', project: 'bad', steps: ['deadlines'], events: 0 }]);
      await retry('bad', timeline.now);
      expect([await alerting(31_000), await listed()]).toEqual([['a', 'bad', 'c'], []]);
    },
  );

  test('one bad session does not hold up the update of old sessions, and is tried again by itself', async () => {
    await importFiles(context.db, ['a', 'bad', 'c'].map(logOf));
    await context.db.execute(sql`update session_states set state = state::jsonb || '{"version": 1}'`);
    await context.db.execute(sql`update sessions set state_version = 1`);
    await damageState(context.db, 'bad');
    while ((await rederiveStep(context.db, serverTimeAt(T0))).length > 0);
    expect([await countOutdated(context.db, T0), await listed()]).toMatchObject([
      0,
      [{ id: 'bad', steps: ['rederive'] }],
    ]);

    expect(await retryStep(context.db, T0 + RETRY_EVERY_MS - 1)).toEqual([]);
    expect(await retryStep(context.db, T0 + RETRY_EVERY_MS)).toEqual(['bad']);
    expect([await countOutdated(context.db, T0), await listed()]).toEqual([0, []]);
  });

  test('one bad session holds up neither repricing nor the budgets that wait for it', async () => {
    await importFiles(context.db, ['a', 'bad', 'c'].map(logOf));
    await context.db.execute(sql`update sessions set price_edition = 'old'`);
    const heal = await refuseRows(context.db, 'sessions', `new.id = 'bad'`);
    while ((await repriceStep(context.db, T0)).length > 0);
    const stale = async () => countStale(context.db, await loadSettings(context.db));
    expect([await stale(), await listed()]).toMatchObject([0, [{ id: 'bad', steps: ['reprice'] }]]);
    await heal();
    expect([await retry('bad'), await stale(), await listed()]).toEqual([null, 0, []]);
  });

  test('a part with an invalid source is set aside, and the rest of its batch is stored', async () => {
    const bad = fileOf(logOf('bad'));
    bad.source.labels = { team: '' };
    const reason = expect.stringContaining('The source is invalid: labels.team');
    expect(await send(bad, fileOf(logOf('good')))).toMatchObject({ accepted: 3, rejected: Array(3).fill({ reason }) });
    expect([await retry('bad'), await listed()]).toMatchObject([reason, [{ id: 'bad', project: null, events: 3 }]]);
  });

  test('a run whose events waited for ten minutes is not lost when they are stored', async () => {
    const { source, events } = fileOf([init(), prompt('Go'), reply()]);
    const live = { ...source, kind: 'child', history: false, ended: false, currentAt: T0 };
    await send({ source: live, events: events.slice(0, 2) });
    await damageState(context.db, 's1');
    await send({ source: live, events: events.slice(2) });
    await retry('s1', T0 + RETRY_EVERY_MS);
    expect(await allSessions(context.db)).toMatchObject([{ status: 'running', tokens: { input: 10 } }]);
  });

  test('discarding deletes one session’s waiting events', async () => {
    await refuseEvents(context.db);
    await send(fileOf(logOf('a')), fileOf(logOf('b')));
    expect([await discardSetAside(context.db, 'a'), await discardSetAside(context.db, 'a')]).toEqual([true, false]);
    expect(await listed()).toMatchObject([{ id: 'b', events: 3 }]);
  });

  test('nothing is set aside when the disk is full, because the agent can send it again', async () => {
    await refuseEvents(context.db, { code: '53100' });
    await expect(send(fileOf(logOf('s1')))).rejects.toMatchObject({ cause: { code: '53100' } });
    expect(await listed()).toEqual([]);
  });

  test.each([
    ['Purging', (db) => purgeContent(db, 's1', T0 + MINUTE)],
    ['Retention', (db) => expireStep(db, T0 + 31 * DAY)],
  ])('%s deletes the content of what is set aside, and keeps its tokens', async (_what, remove) => {
    const { source, events } = fileOf([init(), prompt('A private prompt'), reply()]);
    await send({ source, events: events.slice(0, 1) });
    await damageState(context.db, 's1');
    await send({ source, events: events.slice(1) });
    const kept = async () => JSON.stringify(await context.db.select().from(setAside));
    expect(await kept()).toContain('A private prompt');
    await remove(context.db);
    expect(await kept()).not.toContain('A private prompt');
    await retry('s1');
    expect(await allSessions(context.db)).toMatchObject([{ tokens: { input: 10 } }]);
  });
});
