import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { beforeAll, beforeEach, describe } from 'vitest';
import { openEmbedded } from '@/db/embedded/open';
import { openPostgres } from '@/db/postgres';
import { embeddedOptions, migrateFully } from './paths';
import { found, later, scratch } from './scope';

export function newDataDir() {
  const dataDir = scratch();
  if (found.template)
    fs.cpSync(path.join(found.template, 'postgres'), path.join(dataDir, 'postgres'), { recursive: true });
  return dataDir;
}

export async function newPostgresUrl(settings = '') {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const admin = postgres(found.postgresUrl);
  await admin.unsafe(`create database ${name} ${settings}`);
  await admin.end();
  return found.postgresUrl.replace(/postgres$/, name);
}

export async function runSql(url, statements) {
  const client = postgres(url, { max: 1, onnotice: false });
  return client.unsafe(statements).finally(() => client.end());
}

/** Makes a user as a managed Postgres would: it owns one schema, and may create nothing else. */
export async function newSchemaUrl(databaseUrl, schema = 'monitoring') {
  const url = new URL(databaseUrl);
  url.username = `user_${randomBytes(6).toString('hex')}`;
  await runSql(databaseUrl, `create user ${url.username}; create schema "${schema}" authorization ${url.username}`);
  url.searchParams.set('schema', schema);
  return url.href;
}

export async function emptyTables(db) {
  await db.execute(sql`
    with a as (delete from events), b as (delete from event_contents), c as (delete from tool_calls),
      d as (delete from messages), e as (delete from spend_rollups), f as (delete from rejected_events),
      g as (delete from alerts), h as (delete from silences), i as (delete from settings),
      j as (delete from project_troubles), k as (delete from search_texts), l as (delete from commands),
      m as (delete from users), n as (delete from invitations), o as (delete from guess_counts),
      source_rollups as (delete from source_rollups),
      p as (delete from daily_rollups), q as (delete from audit_entries), r as (delete from tokens),
      jobs as (delete from jobs), executions as (delete from executions),
      event_chunks as (delete from event_chunks), content_chunks as (delete from content_chunks),
      call_chunks as (delete from tool_call_chunks), pending as (delete from pending_events), sizes as (delete from database_sizes),
      set_aside as (delete from set_aside), loops as (delete from loops), projects as (delete from projects)
    delete from sessions`);
  await db.execute(sql`with a as (delete from channels) delete from sources`);
  await db.execute(sql`with a as (delete from sso_groups) delete from hosts`);
}

const BACKENDS = [
  { name: 'the embedded database', isFound: true, open: () => openEmbedded(embeddedOptions(newDataDir())) },
  {
    name: 'Postgres',
    isFound: found.postgresUrl,
    open: async () => openPostgres(await newPostgresUrl('template migrated'), migrateFully),
  },
];

function onEach(backends, declare) {
  for (const { name, isFound, open } of backends) {
    describe.skipIf(!isFound)(`on ${name}`, () => {
      const context = {};
      beforeAll(async () => {
        const { db, close } = await open();
        context.db = db;
        later(close);
      });
      beforeEach(() => emptyTables(context.db));
      declare(context);
    });
  }
}

/** Declares the same tests for both databases. Each test finds `context.db` empty. */
export const onBothDatabases = (declare) => onEach(BACKENDS, declare);

/** For many cases of one decision, whose SQL other tests run on both. */
export const onOneDatabase = (declare) => onEach([BACKENDS.findLast(({ isFound }) => isFound)], declare);
