// Reads events from rows and chunks alike. Rows are read first, so that a compaction in between hides none of them.
import { eq, sql } from 'drizzle-orm';
import { hasKeyIn } from '@/db/bulk';
import { holdsAnyOf } from '@/db/chunks';
import type { Db } from '@/db/database';
import { eventChunks, events } from '@/db/schema/events';
import { compoundKey, groupBy } from '@/lib/base/collections';
import type { EventKey, PlacedEvent } from '../event';
import { chunksTouching, loadChunkOutline, loadEventChunks } from './event-chunks';
import { loadEventRows, loadRowOutline, rowsIn, type SeqSpan } from './event-rows';
import type { OutlineEntry } from './outline';

/** A long session is read this many events at a time, so that other requests are served in between. */
const READ_STEP = 2048;

/** Returns the events that exist among these keys, by session. */
export async function loadEventsByKey(db: Db, keys: EventKey[]): Promise<Map<string, PlacedEvent[]>> {
  if (keys.length === 0) return new Map();
  const found = await loadEventRows(db, hasKeyIn(events, keys));
  const missing = new Map(keys.map((key) => [compoundKey(key.sessionId, key.key), key]));
  for (const { sessionId, event } of found) missing.delete(compoundKey(sessionId, event.key));
  const chunks = missing.size === 0 ? [] : await loadEventChunks(db, holdsAnyOf(eventChunks, [...missing.values()]));
  found.push(...chunks.flat().filter(({ sessionId, event }) => missing.has(compoundKey(sessionId, event.key))));
  return new Map(
    [...groupBy(found, ({ sessionId }) => sessionId)].map(([id, own]) => [id, own.map(({ event }) => event)]),
  );
}

/** Returns each item of the span once, in order. */
function within<Item extends { seq: number }>({ first, last }: SeqSpan, items: Item[]): Item[] {
  const bySeq = new Map(items.map((item) => [item.seq, item]));
  return [...bySeq.values()].filter(({ seq }) => seq >= first && seq <= last).sort((a, b) => a.seq - b.seq);
}

export async function loadEventSpan(db: Db, span: SeqSpan): Promise<PlacedEvent[]> {
  const rows = await loadEventRows(db, rowsIn(span));
  const chunks = rows.length > span.last - span.first ? [] : await loadEventChunks(db, chunksTouching(span));
  return within(
    span,
    [...rows, ...chunks.flat()].map(({ event }) => event),
  );
}

async function loadOutlineSpan(db: Db, span: SeqSpan): Promise<OutlineEntry[]> {
  const rows = await loadRowOutline(db, span);
  return within(span, [...rows, ...(await loadChunkOutline(db, span))]);
}

async function lastSeqOf(db: Db, sessionId: string): Promise<number> {
  const [row] = await db.execute<{ seq: number | null }>(sql`select greatest(
    (select max(seq) from ${events} where ${eq(events.sessionId, sessionId)}),
    (select max(last_seq) from ${eventChunks} where ${eq(eventChunks.sessionId, sessionId)})) as seq`);
  return row?.seq ?? 0;
}

/** Returns a session's events after the sequence number `after`, in order. */
export async function loadEventsAfter(db: Db, sessionId: string, after: number): Promise<PlacedEvent[]> {
  const [all, last]: [PlacedEvent[], number] = [[], await lastSeqOf(db, sessionId)];
  for (let first = after + 1; first <= last; first += READ_STEP)
    all.push(...(await loadEventSpan(db, { sessionId, first, last: first + READ_STEP - 1 })));
  return all;
}

export interface Scan {
  after?: number;
  upTo?: number;
  isBackward?: boolean;
  /** How many events to read at a time. */
  step?: number;
}

/** Reads a session's outline a part at a time. A backward scan gives the parts, and their entries, last first. */
export async function* scanOutline(db: Db, sessionId: string, scan: Scan = {}): AsyncGenerator<OutlineEntry[]> {
  const { after = 0, upTo = Number.POSITIVE_INFINITY, isBackward = false, step = READ_STEP } = scan;
  let [low, high] = [Math.max(0, Math.floor(after)) + 1, Math.min(Math.floor(upTo), await lastSeqOf(db, sessionId))];
  while (low <= high) {
    const [first, last] = isBackward ? [Math.max(low, high - step + 1), high] : [low, Math.min(high, low + step - 1)];
    const entries = await loadOutlineSpan(db, { sessionId, first, last });
    yield isBackward ? entries.reverse() : entries;
    [low, high] = isBackward ? [low, first - 1] : [last + 1, high];
  }
}

/** Maps the sequence numbers of a session's events of the given kinds to their keys. */
export async function loadKeysBySeq(
  db: Db,
  sessionId: string,
  kinds: OutlineEntry['kind'][],
): Promise<Map<number, string>> {
  const keys = new Map<number, string>();
  for await (const entries of scanOutline(db, sessionId))
    for (const { seq, key, kind } of entries) if (kinds.includes(kind)) keys.set(seq, key);
  return keys;
}
