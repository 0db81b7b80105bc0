import { and, eq } from 'drizzle-orm';
import { hasKeyIn, insertRows, isAnyOf, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { eventContents, events, searchTexts } from '@/db/schema/events';
import { groupBy } from '@/lib/base/collections';
import type { EventKey, PlacedEvent, SourcePosition } from '../event';

/** The fields of an event that have no column. The released format stores `positions` under the key `sightings`. */
type EventRecord = Omit<PlacedEvent, 'key' | 'seq' | 'at' | 'positions'> & { sightings: SourcePosition[] };

declare module '@/db/json' {
  interface JsonTypes {
    eventRecord: EventRecord;
  }
}

type Row = typeof events.$inferSelect;

export function eventOf({ key, seq, at, record: { sightings, ...record } }: Row): PlacedEvent {
  return { key, seq, at, positions: sightings, ...record };
}

function bySession(rows: Row[]): Map<string, PlacedEvent[]> {
  return new Map([...groupBy(rows, (row) => row.sessionId)].map(([id, own]) => [id, own.map(eventOf)]));
}

/** Returns the events that exist among these keys, by session. */
export async function loadEventsByKey(db: Db, keys: EventKey[]): Promise<Map<string, PlacedEvent[]>> {
  return bySession(keys.length === 0 ? [] : await db.select().from(events).where(hasKeyIn(events, keys)));
}

/** Returns every event of these sessions, by session and in no particular order. */
export async function loadAllEvents(db: Db, sessionIds: string[]): Promise<Map<string, PlacedEvent[]>> {
  return bySession(
    sessionIds.length === 0 ? [] : await db.select().from(events).where(isAnyOf(events.sessionId, sessionIds)),
  );
}

/** Maps the sequence numbers of a session's events of the given kinds to their keys. */
export async function loadKeysBySeq(
  db: Db,
  sessionId: string,
  kinds: PlacedEvent['meta']['kind'][],
): Promise<Map<number, string>> {
  const rows = await db
    .select({ seq: events.seq, key: events.key })
    .from(events)
    .where(and(eq(events.sessionId, sessionId), isAnyOf(events.kind, kinds)));
  return new Map(rows.map(({ seq, key }) => [seq, key]));
}

/** Returns true for an event that begins or ends a wait, which the timeline draws. */
function pauses({ meta, subagent }: PlacedEvent): boolean {
  if (meta.kind === 'user') return meta.role === 'prompt' && !subagent;
  if (meta.kind === 'rate_limit') return meta.blocked;
  return meta.kind === 'launch' || meta.kind === 'init' || meta.kind === 'retry';
}

interface EventToStore {
  sessionId: string;
  event: PlacedEvent;
  /** `findErrors` returns the events that are marked with this. */
  isError: boolean;
}

/** Inserts or replaces events. With `areAllNew`, Postgres is spared looking for each one first. */
export async function storeEvents(tx: Db, toStore: EventToStore[], areAllNew: boolean): Promise<void> {
  const rows = toStore.map(({ sessionId, event, isError }): Row => {
    const { key, seq, at, positions, ...rest } = event;
    const record = { sightings: positions, ...rest };
    return { sessionId, key, seq, at, kind: event.meta.kind, isError, pauses: pauses(event), record };
  });
  const merge = mergeEach(['seq', 'at', 'kind', 'isError', 'pauses', 'record'], replace);
  await insertRows(tx, events, rows, areAllNew ? undefined : { on: ['sessionId', 'key'], merge });
}

/** Deletes the events of these sessions, with their content. */
export async function deleteEvents(tx: Db, sessionIds: string[]): Promise<void> {
  for (const table of [events, eventContents, searchTexts])
    await tx.delete(table).where(isAnyOf(table.sessionId, sessionIds));
}
