import { hasKeyIn, insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import { groupBy } from '@/lib/group';
import type { SessionChanges } from '../fold/changes';
import type { PlacedEvent } from '../timeline/event';

type Row = typeof events.$inferSelect;

export function eventOf({ key, seq, at, record }: Row): PlacedEvent {
  return { ...(record as Omit<PlacedEvent, 'key' | 'seq' | 'at'>), key, seq, at };
}

function bySession(rows: Row[]): Map<string, PlacedEvent[]> {
  return new Map([...groupBy(rows, (row) => row.sessionId)].map(([id, own]) => [id, own.map(eventOf)]));
}

export async function loadEventsByKey(
  tx: Db,
  keys: { sessionId: string; key: string }[],
): Promise<Map<string, PlacedEvent[]>> {
  return bySession(keys.length === 0 ? [] : await tx.select().from(events).where(hasKeyIn(events, keys)));
}

export async function loadAllEvents(tx: Db, sessionIds: string[]): Promise<Map<string, PlacedEvent[]>> {
  return bySession(
    sessionIds.length === 0 ? [] : await tx.select().from(events).where(isAnyOf(events.sessionId, sessionIds)),
  );
}

export async function storeEvents(tx: Db, changes: SessionChanges[]): Promise<void> {
  const rows = changes.flatMap(({ id, events }) =>
    events.map(({ key, seq, at, ...record }) => ({ sessionId: id, key, seq, at, kind: record.meta.kind, record })),
  );
  await insertRows(tx, events, rows, {
    on: ['sessionId', 'key'],
    merge: { seq: replace, at: replace, kind: replace, record: replace },
  });
}
