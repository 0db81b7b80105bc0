import { getTableName, type SQL, sql } from 'drizzle-orm';
import { type Db, rootCause } from '@/db/database';
import { contentChunks, eventChunks, eventContents, events, pendingEvents, searchTexts } from '@/db/schema/events';
import { toolCallChunks, toolCalls } from '@/db/schema/tool-calls';
import { sizeOf } from '@/db/size';
import { toIso } from '@/lib/base/time';

interface EventStorage extends Record<string, unknown> {
  eventBytes: number;
  contentBytes: number;
  oldestContentAt: number | null;
}

export async function loadEventStorage(db: Db): Promise<EventStorage> {
  const oldest = sql`least((select min(stored_at) from ${eventContents}), (select min(stored_at) from ${contentChunks}))`;
  const [storage] = await db.execute<EventStorage>(sql`
    select ${sizeOf(events, eventChunks, pendingEvents, toolCalls, toolCallChunks)} as "eventBytes",
      ${sizeOf(eventContents, contentChunks, searchTexts)} as "contentBytes",
      (extract(epoch from ${oldest}) * 1000)::float8 as "oldestContentAt"`);
  return storage as EventStorage;
}

/** Deleting rows would free at least `bytes`, which leaves out their indexes. */
interface Removal extends Record<string, unknown> {
  sessions: number;
  bytes: number;
}

async function sumOf(db: Db, sizes: SQL): Promise<Removal> {
  const [removal] = await db.execute<Removal>(sql`
    select count(distinct session_id)::int as sessions, coalesce(sum(bytes), 0)::float8 as bytes from (${sizes}) as sizes(session_id, bytes)`);
  return removal as Removal;
}

/** Measures the content that was stored by `cutOff`, with all that of the sessions whose ids the query selects. */
export function measureContent(db: Db, cutOff: number, sessionIds: SQL): Promise<Removal> {
  const isOld = sql`stored_at <= ${toIso(cutOff)} or session_id in ${sessionIds}`;
  return sumOf(
    db,
    sql`select session_id, pg_column_size(content) from ${eventContents} where ${isOld}
    union all select session_id, pg_column_size(contents) from ${contentChunks} where ${isOld}
    union all select session_id, pg_column_size(text) + pg_column_size(words) + coalesce(pg_column_size(others), 0) from ${searchTexts} where ${isOld}`,
  );
}

/** Measures the events, without their content, of the sessions whose ids the query selects. */
export function measureEvents(db: Db, sessionIds: SQL): Promise<Removal> {
  const isChosen = sql`session_id in ${sessionIds}`;
  return sumOf(
    db,
    sql`select session_id, pg_column_size(record) from ${events} where ${isChosen}
    union all select session_id, pg_column_size(outline) + pg_column_size(records) from ${eventChunks} where ${isChosen} and records is not null
    union all select session_id, pg_column_size(calls) from ${toolCallChunks} where ${isChosen}`,
  );
}

const LOCK_NOT_AVAILABLE = '55P03';
const LARGE_INDEX_BYTES = 2 ** 24;

/**
 * Vacuum gives back a table's empty pages but never an index's, so the indexes stay large after many rows are compacted.
 * Rebuilding them is quick once the table is small. It is left for later while something such as a backup reads it.
 */
export async function shrinkIndexes(db: Db): Promise<void> {
  const names = [events, eventContents, searchTexts, toolCalls].map(getTableName);
  const [table] = await db.execute<{ name: string }>(sql`select name from unnest(${sql.param(names)}::text[]) as name
    where pg_indexes_size(name::regclass) > greatest(${LARGE_INDEX_BYTES}, 4 * pg_table_size(name::regclass)) limit 1`);
  if (!table) return;
  await db
    .transaction(async (tx) => {
      await tx.execute(sql`set local lock_timeout = '200ms'`);
      await tx.execute(sql`reindex table ${sql.identifier(table.name)}`);
    })
    .catch((error: unknown) => (rootCause(error).code === LOCK_NOT_AVAILABLE ? undefined : Promise.reject(error)));
}
