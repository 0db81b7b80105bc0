// Moves a session's rows into chunks, which take a third of the space. The caller must have locked the session.
import { and, eq, inArray, isNotNull, isNull, notInArray } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import { CHUNK_ITEMS } from '@/db/chunks';
import type { Db } from '@/db/database';
import { eventContents, events, searchTexts } from '@/db/schema/events';
import { toolCalls } from '@/db/schema/tool-calls';
import { groupBy } from '@/lib/base/collections';
import { hashed, insertContentChunks } from './content-chunks';
import { insertEventChunks } from './event-chunks';
import { loadEventRows, rowsIn } from './event-rows';
import { storeExcerpts } from './search-index';
import { insertCallChunks } from './tool-calls';

/** One step moves at most this many rows of each table. */
export const COMPACTION_STEP = 2 * CHUNK_ITEMS;

export interface SessionToCompact {
  id: string;
  /** The events whose content lists show. It stays in rows. */
  listedKeys: string[];
  sharesMessages: boolean;
}

/** Packs the first rows. Returns their keys in order. */
async function packEvents(tx: Db, sessionId: string): Promise<string[]> {
  const seqs = await tx
    .select({ seq: events.seq })
    .from(events)
    .where(eq(events.sessionId, sessionId))
    .orderBy(events.seq)
    .limit(COMPACTION_STEP);
  const [first, last] = [seqs[0]?.seq, seqs.at(-1)?.seq];
  if (first === undefined || last === undefined) return [];
  const isInStep = rowsIn({ sessionId, first, last });
  const rows = (await loadEventRows(tx, isInStep)).sort((a, b) => a.event.seq - b.event.seq);
  await tx.delete(events).where(isInStep);
  // Consecutive events have the same distance from their place in the list.
  const series = groupBy(rows.entries(), ([index, { event }]) => event.seq - index);
  await insertEventChunks(
    tx,
    [...series.values()].map((entries) => entries.map(([, row]) => row)),
  );
  return rows.map(({ event }) => event.key);
}

/** Content is packed in the order of its events, so that a page of the transcript reads few chunks. */
async function packContent(tx: Db, { id, listedKeys }: SessionToCompact, keys: string[]): Promise<number> {
  const { sessionId, key } = eventContents;
  const isOwn = and(eq(sessionId, id), notInArray(key, listedKeys));
  // The last step also takes the content of events that were in chunks already.
  const isInStep =
    keys.length === COMPACTION_STEP
      ? isAnyOf(key, keys)
      : inArray(key, tx.select({ key }).from(eventContents).where(isOwn).limit(COMPACTION_STEP));
  const rows = await tx.delete(eventContents).where(and(isOwn, isInStep)).returning();
  const places = new Map(keys.map((one, index) => [one, index]));
  await insertContentChunks(
    tx,
    rows.sort((a, b) => (places.get(a.key) ?? 0) - (places.get(b.key) ?? 0)).map(hashed),
    'thorough',
  );
  return rows.length;
}

async function packExcerpts(tx: Db, sessionId: string): Promise<number> {
  const isOwn = eq(searchTexts.sessionId, sessionId);
  const first = tx
    .select({ hash: searchTexts.hash })
    .from(searchTexts)
    .where(and(isOwn, isNull(searchTexts.others)))
    .orderBy(searchTexts.storedAt)
    .limit(COMPACTION_STEP);
  const rows = await tx
    .delete(searchTexts)
    .where(and(isOwn, inArray(searchTexts.hash, first)))
    .returning();
  await storeExcerpts(tx, rows, () => true);
  return rows.length;
}

async function packCalls(tx: Db, sessionId: string): Promise<number> {
  const { id, name, resultKey, produced, startedAt } = toolCalls;
  const isOwn = eq(toolCalls.sessionId, sessionId);
  const first = tx
    .select({ id })
    .from(toolCalls)
    .where(and(isOwn, isNotNull(name), isNotNull(resultKey), isNull(produced)))
    .orderBy(startedAt)
    .limit(COMPACTION_STEP);
  const rows = await tx
    .delete(toolCalls)
    .where(and(isOwn, inArray(id, first)))
    .returning();
  await insertCallChunks(tx, rows);
  return rows.length;
}

/** Does one step. Returns the number of events that it moved, and whether the session now has nothing left to move. */
export async function compactSession(tx: Db, session: SessionToCompact): Promise<{ moved: number; isDone: boolean }> {
  const keys = await packEvents(tx, session.id);
  const contents = await packContent(tx, session, keys);
  const excerpts = await packExcerpts(tx, session.id);
  const calls = session.sharesMessages ? 0 : await packCalls(tx, session.id);
  return { moved: keys.length, isDone: Math.max(keys.length, contents, excerpts, calls) < COMPACTION_STEP };
}
