import { and, between, eq, type SQL, sql } from 'drizzle-orm';
import { type Conflict, insertRows, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import type { PlacedEvent, SourcePosition } from '../event';
import { type OutlineEntry, pauses, type StoredEvent } from './outline';

/** The fields of an event that have no column. The released format stores `positions` under the key `sightings`. */
type EventRecord = Omit<PlacedEvent, 'key' | 'seq' | 'at' | 'positions'> & { sightings: SourcePosition[] };

declare module '@/db/json' {
  interface JsonTypes {
    eventRecord: EventRecord;
  }
}

export interface SessionsEvent extends StoredEvent {
  sessionId: string;
}

/** Both ends are included. */
export interface SeqSpan {
  sessionId: string;
  first: number;
  last: number;
}

export const rowsIn = ({ sessionId, first, last }: SeqSpan): SQL | undefined =>
  and(eq(events.sessionId, sessionId), between(events.seq, first, last));

export async function loadEventRows(db: Db, where: SQL | undefined): Promise<SessionsEvent[]> {
  const rows = await db.select().from(events).where(where);
  return rows.map(({ sessionId, key, seq, at, isError, record: { sightings, ...record } }) => ({
    sessionId,
    isError,
    event: { key, seq, at, positions: sightings, ...record },
  }));
}

export function loadRowOutline(db: Db, span: SeqSpan): Promise<OutlineEntry[]> {
  const { key, seq, at, isError, pauses } = events;
  const kind = sql<OutlineEntry['kind']>`${events.kind}`;
  const delayMs = sql<number | null>`case when kind = 'retry' then (record -> 'meta' ->> 'delayMs')::float8 end`;
  return db.select({ key, seq, kind, at, isError, pauses, delayMs }).from(events).where(rowsIn(span));
}

const REPLACING: Conflict<typeof events> = {
  on: ['sessionId', 'key'],
  merge: mergeEach(['seq', 'at', 'kind', 'isError', 'pauses', 'record'], replace),
};

export function storeEventRows(tx: Db, toStore: SessionsEvent[], { areNew }: { areNew: boolean }): Promise<void> {
  const rows = toStore.map(({ sessionId, event, isError }) => {
    const { key, seq, at, positions, ...rest } = event;
    const record = { sightings: positions, ...rest };
    return { sessionId, key, seq, at, kind: event.meta.kind, isError, pauses: pauses(event), record };
  });
  return insertRows(tx, events, rows, areNew ? undefined : REPLACING);
}
