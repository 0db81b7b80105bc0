import { and, eq, isNotNull, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { eventContents, rejectedEvents, searchTexts } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { contendedTransaction } from '@/db/transaction';
import { kinOf } from '@/lib/costs/store/owners';
import { notFound } from '@/lib/http/errors';

export interface Purged {
  /** The sessions that share history with it, as forks do, and so may have copies of its content. */
  copiesIn: string[];
}

/** Titles, reasons and alerts hold only keys into the content, so they lose it too. The mark keeps it from coming back. */
export function purgeContent(db: Db, id: string, now: number): Promise<Purged> {
  return contendedTransaction(db, async (tx) => {
    const marked = await tx
      .update(sessions)
      .set({ purgedAt: now, revision: sql`${sessions.revision} + 1` })
      .where(eq(sessions.id, id));
    if (marked.count === 0) throw notFound('session');
    await tx.delete(eventContents).where(eq(eventContents.sessionId, id));
    await tx.delete(searchTexts).where(eq(searchTexts.sessionId, id));
    await tx.delete(rejectedEvents).where(eq(rejectedEvents.sessionId, id));
    return { copiesIn: (await kinOf(tx, [id])).filter((other) => other !== id) };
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
