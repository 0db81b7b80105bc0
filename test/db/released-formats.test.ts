import { sql } from 'drizzle-orm';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { restore } from '@/db/backup/restore';
import { migrate } from '@/db/migrate';
import { verifyPassword } from '@/lib/access/password-hash';
import { passwordHashOf } from '@/lib/access/passwords';
import { findToken } from '@/lib/access/tokens';
import { listUsers } from '@/lib/access/users';
import { listAudit } from '@/lib/audit/log';
import { sendNext } from '@/lib/channels/outbox';
import { reencryptChannels } from '@/lib/channels/reencrypt';
import { ingest } from '@/lib/pipeline/ingest/ingest';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { reviewAlerts } from '@/lib/pipeline/stages/alerts';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { loadProjectNames } from '@/lib/projects/store';
import { listAlerts } from '@/lib/views/alerts/list';
import { costReport } from '@/lib/views/costs/report';
import { loadSession } from '@/lib/views/sessions/detail';
import { listEvents } from '@/lib/views/sessions/events';
import { onBothDatabases } from '../support/databases';
import {
  deliver,
  fileOf,
  HOST,
  HOUR,
  MINUTE,
  newReader,
  PUBLIC_URL,
  readContextAt,
  SECOND,
  serverTimeAt,
  sourceOf,
} from '../support/feed';
import { KEYS } from '../support/keys';
import { prompt, row } from '../support/messages';
import { MIGRATIONS } from '../support/paths';
import { PASSWORD } from '../support/people';
import { startEndpoint } from '../support/receiver';
import { ndjson } from '../support/recordings';
import { restOfJob, SAVED_AT, sampleIn, sampleJson, samplePath, sampleText } from '../support/released';

/** Builds the released schema alone, fills it, and then migrates it as an upgrade does. */
async function openDatabase(db, ...changes) {
  for (const statement of ['drop schema public cascade', 'create schema public']) await db.execute(sql.raw(statement));
  await migrate(db, MIGRATIONS.slice(0, 1));
  for (const statement of [...sampleText('database.sql').trim().split(';\n'), ...changes])
    await db.execute(sql.raw(statement));
  await migrate(db, MIGRATIONS);
}

const openBackup = (db) => restore(db, MIGRATIONS, samplePath('backup.gz'), true);

onBothDatabases((context) => {
  const session = (id, now = SAVED_AT) => loadSession(context.db, id, readContextAt(now));

  async function totalUsd() {
    const totalBy = async (groupBy) => (await costReport(context.db, { groupBy, timeZone: 'UTC' })).total;
    const total = await totalBy('project');
    // A migration fills the rollup that this reads.
    expect(await totalBy('host')).toEqual(total);
    return total.costUsd;
  }

  async function alertsAt(now) {
    await reviewAlerts(context.db, serverTimeAt(now));
    return (await listAlerts(context.db, { limit: 10 }, readContextAt(now))).items;
  }

  /** Sends more lines of the live session's log, from the released offset. */
  function appendToJob(messages, now) {
    const { sourceId, checkpoint } = sampleIn('offsets');
    const events = newReader({}, checkpoint).push(Buffer.from(ndjson(messages)), now);
    const source = sourceOf({ id: sourceId, history: false, ended: false, currentAt: now });
    return deliver(context.db, [{ source, events }], now, now, { ...HOST, id: sampleJson('home/host.json').id });
  }

  test.each([
    ['database', openDatabase],
    ['backup', openBackup],
  ])('the released %s keeps its sessions, content, costs, open alerts, users and tokens', async (_what, open) => {
    const { db } = context;
    await open(db);
    expect([await session('failed'), await session('live'), await totalUsd()]).toMatchObject([
      { status: 'failed', title: 'Fix the build', reason: expect.stringContaining('limit of turns'), costUsd: 1 },
      { status: 'running', activity: 'Bash `npm test`, for 5 s', costUsd: 2, estimated: true },
      3,
    ]);
    expect((await listEvents(db, 'failed', { limit: 10 })).items[2].content).toEqual({ text: 'Looking.' });

    // A review matches the alerts with their stored conditions. If it could not read those, the alerts would recover.
    await alertsAt(SAVED_AT);
    expect(await alertsAt(SAVED_AT + MINUTE)).toMatchObject([
      { kind: 'budget', state: 'firing', what: '150% of the monthly budget of $2.00 is used: about $3.00' },
      { kind: 'failed', state: 'firing', sessionIds: ['failed'] },
    ]);
    expect((await alertsAt(SAVED_AT + HOUR))[1]).toMatchObject({ kind: 'failed', ending: 'expired' });

    const member = (await listUsers(db, { limit: 10 })).items.find(({ role }) => role === 'member');
    expect(await verifyPassword(PASSWORD, await passwordHashOf(db, member.id))).toBe(true);
    expect(await findToken(db, sampleJson('home/login.json').token)).toMatchObject({ scope: 'ingest' });
  });

  test('a live session in the released database keeps its project’s deadline, and takes further and late events', async () => {
    await openDatabase(context.db);
    const deadline = Date.parse('2026-12-29T03:53:50.788Z');
    const statuses = [];
    for (const now of [deadline - SECOND, deadline]) {
      await appendToJob([], now);
      await reviewDueSessions(context.db, serverTimeAt(now));
      statuses.push((await session('live', now)).status);
    }
    expect(statuses).toEqual(['running', 'stuck']);

    const finished = { status: 'succeeded', costUsd: 2, estimated: false, toolCalls: 1, runs: [{ turns: 2 }] };
    await appendToJob(restOfJob(), deadline);
    expect([await session('live'), await totalUsd()]).toMatchObject([finished, 3]);

    // A late event makes the session be folded again from its stored events.
    const late = row(prompt('Run the tests', { session_id: 'live', timestamp: '2026-12-29T03:43:00Z' }), 'sdk-cli');
    await deliver(context.db, [fileOf([late])], deadline);
    expect([await session('live'), await totalUsd()]).toMatchObject([{ ...finished, title: 'Run the tests' }, 3]);
  });

  test('a webhook still carries every field of the released payload, signed with the stored secret', async () => {
    const { db } = context;
    const released = sampleJson('webhook.json');
    const { url, requests } = await startEndpoint();
    await openDatabase(db);
    const [{ id }] = await db.execute(
      sql`update channels set target = target || jsonb_build_object('url', ${url}::text) returning id`,
    );
    await db.execute(sql`update deliveries set state = 'pending'`);
    await reencryptChannels(db, KEYS);
    expect(JSON.stringify(await db.execute(sql`select target from channels`))).not.toContain(released.secret);
    await sendNext(db, id, { publicUrl: PUBLIC_URL, allowsPrivate: true, keys: KEYS, now: () => SAVED_AT });

    const [{ headers, body, text }] = requests;
    expect(body).toMatchObject(JSON.parse(released.body));
    expect(headers).toMatchObject({
      ...released.headers,
      'webhook-timestamp': String(Math.floor(SAVED_AT / SECOND)),
      'webhook-signature': new Webhook(released.secret).sign(released.headers['webhook-id'], new Date(SAVED_AT), text),
    });
  });

  test('an alert that the release has sent is not sent again, and a channel that a 410 switched off raises one', async () => {
    const { db } = context;
    const countDeliveries = async () => (await db.execute(sql`select from deliveries`)).length;
    await openDatabase(db);
    const before = await countDeliveries();
    await alertsAt(SAVED_AT + 10 * MINUTE);
    expect(await countDeliveries()).toBe(before);

    await openDatabase(db, `update channels set enabled = false, last_fault = 'HTTP 410'`);
    expect((await alertsAt(SAVED_AT)).map(({ kind }) => kind)).toContain('channel_off');
  });

  test('the release’s renames and merges become projects, with the ids that their names would have had', async () => {
    const { projectNamed } = await loadProjectNames(context.db);
    const renames = [
      { from: 'früher', to: 'größer', isPlain: true },
      { from: 'small', to: 'größer', isPlain: false },
    ];
    await openDatabase(
      context.db,
      `delete from settings where name = 'project names'`,
      `insert into settings values ('project names', '', '${JSON.stringify({ renames })}')`,
    );
    const names = await loadProjectNames(context.db);
    const { id } = projectNamed('größer');
    expect([names.projectNamed('früher'), names.projectNamed('small')]).toEqual([
      { id, name: 'größer', formerNames: ['früher'], mergedInto: null },
      { ...projectNamed('small'), mergedInto: id },
    ]);
  });

  test('a released agent’s batch is accepted whole', async () => {
    const batch = sampleJson('batch.json');
    const { receipts } = await ingest(context.db, [validateBatch(batch)], serverTimeAt(batch.sentAt));
    expect(receipts).toMatchObject([{ accepted: batch.parts[0].events.length, rejected: [] }]);
    expect(await session('sent')).toMatchObject({
      status: 'succeeded',
      title: 'Run the tests',
      host: 'build-01',
      user: 'builder',
      labels: { job: 'nightly' },
      toolCalls: 1,
      failedServers: ['db'],
      costUsd: 1,
      runs: [{ exitCode: 0 }],
    });
  });

  test('the audit log confirms a backup that was restored, and not one that never finished', async () => {
    const failed = `insert into audit_entries values (100, '2026-12-29 04:00:00+00', 'a', 'backup.create', null, '{}', false)`;
    await openDatabase(context.db, failed);
    const { items } = await listAudit(context.db, { limit: 50 });
    expect(items.filter(({ action }) => action === 'backup.create')).toMatchObject([
      { id: 100, confirmed: false },
      { id: 7, confirmed: true },
    ]);
  });
});
