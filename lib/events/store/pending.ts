import { eq, max } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import { pack, unpack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { pendingEvents } from '@/db/schema/events';
import type { SessionEvent } from '../event';

export async function countPending(db: Db, sessionId: string): Promise<number> {
  const [row] = await db
    .select({ total: max(pendingEvents.total) })
    .from(pendingEvents)
    .where(eq(pendingEvents.sessionId, sessionId));
  return row?.total ?? 0;
}

export async function storePending(tx: Db, sessionId: string, events: SessionEvent[]): Promise<void> {
  const total = (await countPending(tx, sessionId)) + events.length;
  await insertRows(tx, pendingEvents, [{ sessionId, total, events: await pack(events) }]);
}

/** Returns a session's pending events in the order in which they arrived. */
export async function loadPending(db: Db, sessionId: string): Promise<SessionEvent[]> {
  const rows = await db
    .select()
    .from(pendingEvents)
    .where(eq(pendingEvents.sessionId, sessionId))
    .orderBy(pendingEvents.total);
  const all: SessionEvent[] = [];
  for (const { events } of rows) all.push(...(await unpack<SessionEvent[]>(events)));
  return all;
}

export async function deletePending(tx: Db, sessionId: string): Promise<void> {
  await tx.delete(pendingEvents).where(eq(pendingEvents.sessionId, sessionId));
}
