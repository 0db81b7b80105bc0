// Reads how a Postgres stores its sessions. A baseline from before events were stored in chunks has nothing to wait for.
import type { Sql } from 'postgres';

/** The row is read as JSON, since a baseline may lack the column. */
const countSessions = async (sql: Sql, column: string, pattern: string): Promise<number> =>
  (await sql`select count(*)::int from sessions where to_jsonb(sessions) ->> ${column} like ${pattern}`)[0]?.count;

export const countUncompacted = (sql: Sql): Promise<number> => countSessions(sql, 'storage', 'rows');

export const countPending = (sql: Sql): Promise<number> => countSessions(sql, 'refold_at', '%');

/** Returns the size of each table with its indexes, largest first. */
export const tableSizes = (sql: Sql): Promise<{ name: string; bytes: number }[]> =>
  sql<{ name: string; bytes: number }[]>`select relname as name, pg_total_relation_size(relid)::float8 as bytes
    from pg_stat_user_tables order by 2 desc`;

export const totalBytes = async (sql: Sql): Promise<number> =>
  (await tableSizes(sql)).reduce((all, { bytes }) => all + bytes, 0);

/** Counts the stored events, whether they are rows or in chunks. */
export const countEvents = async (sql: Sql): Promise<number> =>
  (
    await sql`select ((select count(*) from events) + (select coalesce(sum(last_seq - first_seq + 1), 0) from event_chunks))::int as count`
  )[0]?.count;
