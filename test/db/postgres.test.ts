import { sql } from 'drizzle-orm';
import postgres from 'postgres';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { describeOutage } from '@/db/failure';
import { openPostgres } from '@/db/postgres';
import { newPostgresUrl } from '../support/databases';
import { found, later } from '../support/scope';

describe.skipIf(!found.postgresUrl)('on Postgres', () => {
  let url;
  let database;
  beforeAll(async () => {
    url = await newPostgresUrl();
    database = await openPostgres(url, async () => {}, 0.1);
    later(database.close);
  });

  async function openTransaction(statement, application_name = 'runvigil') {
    const client = postgres(url, { max: 1, connection: { application_name } });
    onTestFinished(() => client.end({ timeout: 0 }));
    const [{ pid }] = await client`select pg_backend_pid() as pid`;
    await client.unsafe(`begin; ${statement}`);
    return pid;
  }

  test('a query that takes too long ends as an outage', async () => {
    const error = await database.db.execute(sql`select pg_sleep(60)`).catch((error) => error);
    expect(describeOutage(error)).toBe('The database is not available: it does not answer in time.');
  });

  test('upkeep ends a stalled server’s transactions that hold locks, but no backup and no other program’s', async () => {
    const spared = [await openTransaction('select 1'), await openTransaction('select pg_current_xact_id()', 'psql')];
    await openTransaction('select pg_advisory_xact_lock(1)');
    await openTransaction('select pg_current_xact_id()');
    const open = async () => {
      await database.upkeep();
      const rows = await database.db.execute(
        sql`select pid from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`,
      );
      return rows.map(({ pid }) => pid).sort();
    };
    await expect.poll(open).toEqual(spared.sort());
  });
});
