import { hasKeyIn, insertRows, isAnyOf, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import { groupBy } from '@/lib/base/collections';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import { outcomeOf } from '@/lib/sessions/fold/outcome';
import type { Meta } from '@/lib/wire/meta';
import type { PlacedEvent } from '../event';

type Row = typeof events.$inferSelect;

export function eventOf({ key, seq, at, record }: Row): PlacedEvent {
  return { key, seq, at, ...(record as Omit<PlacedEvent, 'key' | 'seq' | 'at'>) };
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

function isError(meta: Meta): boolean {
  if (meta.kind === 'result') return outcomeOf(meta, '').status === 'failed';
  return meta.kind === 'assistant' ? meta.error !== undefined : meta.kind === 'exit' && meta.code !== 0;
}

function pauses({ meta, subagent }: Pick<PlacedEvent, 'meta' | 'subagent'>): boolean {
  if (meta.kind === 'user') return meta.role === 'prompt' && !subagent;
  return meta.kind === 'rate_limit'
    ? meta.blocked
    : meta.kind === 'launch' || meta.kind === 'init' || meta.kind === 'retry';
}

/** Where all are known to be new, Postgres is spared looking for each first. */
export async function storeEvents(tx: Db, changes: SessionChanges[], areAllNew: boolean): Promise<void> {
  const rows = changes.flatMap(({ id, events }) =>
    events.map(({ key, seq, at, ...record }) => ({
      sessionId: id,
      key,
      seq,
      at,
      kind: record.meta.kind,
      isError: isError(record.meta),
      pauses: pauses(record),
      record,
    })),
  );
  const merge = mergeEach(['seq', 'at', 'kind', 'isError', 'pauses', 'record'], replace);
  await insertRows(tx, events, rows, areAllNew ? undefined : { on: ['sessionId', 'key'], merge });
}
