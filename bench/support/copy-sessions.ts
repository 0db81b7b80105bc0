import { sql as statement } from 'drizzle-orm';
import { PgDialect } from 'drizzle-orm/pg-core';
import type { Sql } from 'postgres';
import { SPEND_FIELDS } from '@/lib/costs/spend';
import { addToSourceRollups } from '@/lib/costs/store/source-rollups';

/**
 * Each table is copied under this SQL condition. Of events and their content, only the titles that a list shows are
 * copied.
 */
const TABLES: Record<string, string> = {
  sources: 'true',
  sessions: 'true',
  runs: 'true',
  messages: 'true',
  spend: 'true',
  findings: 'true',
  search_texts: 'true',
  event_contents: '(session_id, key) in (select id, title_key from sessions)',
};

/** Half of the copied sources belong to one of 500 jobs, so that few of them share a row of the rollup by source. */
const JOB = `case when copy % 2 = 1 then 'job-' || abs(hashtext(copy || id) % 500) end`;

const IDS = ['id', 'session_id', 'source_id'];

/**
 * Adds copies of the sessions that were ingested, numbered from `first` to `last`, each copy a few quarter hours earlier
 * than the one before. Ingesting them all would take a quarter of an hour.
 */
export async function copySessions(sql: Sql, first: number, last: number): Promise<void> {
  for (const [table, condition] of Object.entries(TABLES)) {
    const columns =
      await sql`select column_name as name, data_type as type from information_schema.columns where table_name = ${table} order by ordinal_position`;
    const values = columns.map(({ name, type }) => {
      if (table === 'sources' && name === 'job') return `coalesce(job, ${JOB})`;
      if (IDS.includes(name)) return `overlay(md5(copy || "${name}") placing '~' from 9)`;
      return type.startsWith('timestamp') ? `"${name}" - copy * interval '45 minutes'` : `"${name}"`;
    });
    const id = columns.some(({ name }) => name === 'session_id') ? 'session_id' : 'id';
    await sql.unsafe(`insert into ${table} select ${values.join()} from generate_series(${first}, ${last}) as copy,
      (select * from ${table} where ${id} not like '%~%' and ${condition}) as original order by copy`);
  }
  const sums = SPEND_FIELDS.map((field) => field.replace(/[A-Z]|1h/g, (part) => `_${part.toLowerCase()}`));
  for (const [table, time, value] of [
    ['spend_rollups', 'quarter', 'quarter'],
    ['daily_rollups', 'day', `date_trunc('day', quarter, 'UTC')`],
  ]) {
    await sql.unsafe(`truncate ${table}`);
    await sql.unsafe(`insert into ${table} (${time}, project, model, ${sums.join()})
      select ${value}, project, model, ${sums.map((column) => `sum(${column})`).join()} from spend group by 1, 2, 3 order by 1`);
  }
  // A baseline may lack this table.
  if ((await sql`select from pg_tables where tablename = 'source_rollups'`).length > 0) {
    await sql`truncate source_rollups`;
    await sql.unsafe(new PgDialect().sqlToQuery(addToSourceRollups(statement`select * from spend`)).sql);
  }
  await sql`vacuum analyze`;
  await sql`checkpoint`;
}
