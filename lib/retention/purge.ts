import { and, eq, isNotNull, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { rejectedEvents } from '@/db/schema/rejections';
import { sessions } from '@/db/schema/sessions';
import { setAside } from '@/db/schema/set-aside';
import { retryingTransaction } from '@/db/transaction';
import { AppError, notFound } from '@/lib/base/errors';
import { purgeCommandTexts } from '@/lib/control/texts';
import { deleteContent } from '@/lib/events/store';
import { sourceOfPlaceholder } from '@/lib/wire/placeholder';

/** A run with a placeholder session sends its prompt again under the real session id, which would undo the purge. */
async function refuseIfStarting(tx: Db, id: string): Promise<void> {
  if (sourceOfPlaceholder(id) !== undefined && (await tx.$count(sessions, and(eq(sessions.id, id), sessions.live))) > 0)
    throw new AppError('still_starting', 'This run has not named its session yet. Purge it when it has, or has ended.');
}

/**
 * Titles, reasons and alerts only refer to the content, so they lose it too. `purgedAt` stops it from being stored
 * again.
 */
export function purgeContent(db: Db, id: string, now: number): Promise<void> {
  return retryingTransaction(db, async (tx) => {
    await refuseIfStarting(tx, id);
    const marked = await tx
      .update(sessions)
      .set({ purgedAt: now, revision: sql`${sessions.revision} + 1` })
      .where(eq(sessions.id, id));
    if (marked.count === 0) throw notFound('session');
    await deleteContent(tx, id);
    await purgeCommandTexts(tx, id);
    await tx.delete(rejectedEvents).where(eq(rejectedEvents.sessionId, id));
    await tx.update(setAside).set({ contents: null }).where(eq(setAside.sessionId, id));
  });
}

export async function purgedAmong(db: Db, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await db
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(isAnyOf(sessions.id, ids), isNotNull(sessions.purgedAt)));
  return new Set(rows.map(({ id }) => id));
}
