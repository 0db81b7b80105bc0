import path from 'node:path';
import { sql } from 'drizzle-orm';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dump } from '@/db/backup/dump';
import { restore } from '@/db/backup/restore';
import { rootCause } from '@/db/database';
import { migrate } from '@/db/migrate';
import { openPostgres } from '@/db/postgres';
import { isInSupabaseApiSchema } from '@/db/supabase';
import { recordChange } from '@/lib/audit/log';
import { newPostgresUrl, newSchemaUrl, runSql } from '../support/databases';
import { MIGRATIONS, migrateFully } from '../support/paths';
import { hasPgBouncer, throughPgBouncer } from '../support/pgbouncer';
import { found, scratch } from '../support/scope';

const leaveAsItIs = async () => {};

async function open(url, prepare = migrateFully) {
  const database = await openPostgres(url, prepare);
  onTestFinished(database.close);
  return database;
}

async function backupOf({ db }) {
  const file = path.join(scratch(), 'backup');
  await dump(db, MIGRATIONS, file, 0);
  return file;
}

const addAuditEntry = ({ db }) => recordChange(db, { at: 0, actor: 'Someone', action: 'backup.restore', details: {} });

const schemasIn = async (url) =>
  (await runSql(url, 'select distinct schemaname from pg_stat_user_tables order by 1')).map((row) => row.schemaname);

const OTHER_PROGRAM = `
  create table users (name text); insert into users values ('theirs');
  create schema drizzle; create table drizzle.__drizzle_migrations as select 9e15::bigint as created_at`;

describe.skipIf(!hasPgBouncer)('through PgBouncer', () => {
  test('in session mode every connection has its settings, and notifications arrive', async () => {
    const url = await throughPgBouncer(await newSchemaUrl(await newPostgresUrl()));
    const { db, channel } = await open(url, leaveAsItIs);
    const read = sql`select pg_backend_pid() as pid, concat_ws(' ', current_schema(), current_setting('jit'),
      current_setting('plan_cache_mode'), current_setting('TimeZone'), current_setting('application_name')) as settings`;
    const rows = (await Promise.all([1, 2, 3].map(() => db.transaction((tx) => tx.execute(read))))).flat();
    expect(new Set(rows.map(({ pid }) => pid)).size).toBeGreaterThan(1);
    expect(new Set(rows.map(({ settings }) => settings))).toEqual(
      new Set(['monitoring off force_custom_plan UTC runvigil']),
    );

    const heard = [];
    await channel.listen((message) => heard.push(message), leaveAsItIs);
    await channel.send('hello');
    await expect.poll(() => heard).toEqual(['hello']);
  });

  test.each([
    [['pool_mode = transaction']],
    [['pool_mode = transaction', 'server_round_robin = 1', 'min_pool_size = 2']],
    [['pool_mode = statement']],
  ])('%j is refused with the remedy, before anything is written', async (settings) => {
    const direct = await newPostgresUrl();
    await expect(open(await throughPgBouncer(direct, ...settings))).rejects.toThrow(/pool_mode = session/);
    expect(await schemasIn(direct)).toEqual([]);
  });
});

describe.skipIf(!found.postgresUrl)('in a schema of the operator’s choice', () => {
  test('migrations, a backup and a restore stay in it, beside another program’s tables', async () => {
    const admin = await newPostgresUrl();
    await runSql(admin, OTHER_PROGRAM);
    const database = await open(await newSchemaUrl(admin, 'Run’s vigil'));
    await addAuditEntry(database);
    await restore(database.db, MIGRATIONS, await backupOf(database), true);
    expect(await database.db.execute(sql`select from audit_entries`)).toHaveLength(1);
    expect(await schemasIn(admin)).toEqual(['Run’s vigil', 'drizzle', 'public']);
    expect(await runSql(admin, `select from pg_stat_user_tables where schemaname = 'public'`)).toHaveLength(1);
    expect(await runSql(admin, 'select name from users')).toEqual([{ name: 'theirs' }]);

    const inPublic = await open(admin, leaveAsItIs);
    const error = await restore(inPublic.db, MIGRATIONS, await backupOf(database), true).catch(rootCause);
    expect(error.message).toContain('"users" already exists');
    expect(await runSql(admin, 'select name from users')).toEqual([{ name: 'theirs' }]);
  });

  test('the user’s own search path chooses it when the URL does not', async () => {
    const admin = await newPostgresUrl();
    const url = new URL(await newSchemaUrl(admin));
    await runSql(admin, `alter user ${url.username} set search_path = monitoring, public`);
    url.search = '';
    await open(url.href);
    expect(await schemasIn(admin)).toEqual(['monitoring']);
  });

  test('two installations in one database do not hear each other', async () => {
    const admin = await newPostgresUrl();
    const first = await open(await newSchemaUrl(admin, 'first'), leaveAsItIs);
    const second = await open(await newSchemaUrl(admin, 'second'), leaveAsItIs);
    const heard = [];
    await first.channel.listen((message) => heard.push(message), leaveAsItIs);
    await second.channel.send('from the second');
    await first.channel.send('from the first');
    await expect.poll(() => heard).toEqual(['from the first']);
  });

  test.each([
    ['?schema=missing', /CREATE SCHEMA missing AUTHORIZATION user_/],
    ['?schema=closed', /GRANT USAGE, CREATE ON SCHEMA closed TO user_/],
    ['', /permission denied for schema public.*\?schema=NAME/],
  ])('a URL that ends in "%s" and cannot be used says what to do', async (search, remedy) => {
    const admin = await newPostgresUrl();
    await runSql(admin, 'create schema closed');
    await expect(open(Object.assign(new URL(await newSchemaUrl(admin)), { search }).href)).rejects.toThrow(remedy);
  });
});

test.skipIf(!found.postgresUrl)('the first release’s migration log stays where that release looks for it', async () => {
  const url = await newPostgresUrl();
  await open(url, (db) => migrate(db, MIGRATIONS.slice(0, 1)));
  await runSql(
    url,
    `create schema drizzle; alter table runvigil_migrations set schema drizzle;
    alter table drizzle.runvigil_migrations rename to __drizzle_migrations`,
  );
  await open(url);
  expect(await runSql(url, 'select from drizzle.__drizzle_migrations')).toHaveLength(MIGRATIONS.length);
});

test.skipIf(!found.postgresUrl)('Supabase’s API can read none of our tables, and keeps its own', async () => {
  const url = await newPostgresUrl();
  await runSql(
    url,
    `create role anon; create role authenticated;
    alter default privileges in schema public grant all on tables to anon, authenticated;
    create table todos ()`,
  );
  const readable = () =>
    runSql(
      url,
      `select distinct relname from pg_stat_user_tables, unnest('{anon,authenticated}'::text[]) as role
      where has_table_privilege(role, relid, 'select, insert, update, delete')`,
    );
  const database = await open(url);
  expect(await isInSupabaseApiSchema(database.db)).toBe(true);
  expect(await readable()).toEqual([{ relname: 'todos' }]);

  await addAuditEntry(database);
  await restore(database.db, MIGRATIONS, await backupOf(database), true);
  expect(await readable()).toEqual([{ relname: 'todos' }]);

  await runSql(url, 'grant all on all tables in schema public to anon');
  expect((await runSql(url, 'set role anon; select from audit_entries')).flat()).toEqual([]);
});
