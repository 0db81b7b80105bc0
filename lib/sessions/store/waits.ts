import { and, eq, sql } from 'drizzle-orm';
import { insertRows, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { waits } from '@/db/schema/waits';
import { distinctValues } from '@/lib/base/collections';
import type { SessionChanges } from '../fold/changes';

export async function storeWaits(tx: Db, changes: SessionChanges[]): Promise<void> {
  for (const { id, refold, state } of changes) {
    if (!refold || !state.waits) continue;
    const keys = distinctValues([refold.start.waits?.current?.key, ...refold.events.map(({ key }) => key)]);
    await tx.delete(waits).where(and(eq(waits.sessionId, id), isAnyOf(waits.key, keys)));
  }
  const rows = changes.flatMap(({ id, waits }) =>
    waits.map(({ key, kind, tool, startedAt, endedAt }) => ({ sessionId: id, key, kind, tool, startedAt, endedAt })),
  );
  await insertRows(tx, waits, rows);
}

/** Returns those of the observers whose wait is still open. */
export async function observersWithOpenWaits(db: Db, sourceIds: string[]): Promise<string[]> {
  if (sourceIds.length === 0) return [];
  const isOpen = sql`${sessions.openWaits} @> jsonb_build_array(jsonb_build_object('observerId', ${sources.id}))`;
  const found = await db
    .select({ id: sources.id })
    .from(sources)
    .innerJoin(sessions, eq(sessions.id, sources.lastSessionId))
    .where(and(isAnyOf(sources.id, sourceIds), isOpen));
  return found.map(({ id }) => id);
}
