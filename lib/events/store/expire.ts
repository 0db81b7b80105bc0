import { and, lte, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { contentChunks, eventContents, searchTexts } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { distinctValues, sum } from '@/lib/base/collections';

interface Expired {
  rows: number;
  sessionIds: string[];
}

/** Locks the sessions first, as ingest does. A session that ingest holds is left for the next call. */
function expireIn(
  db: Db,
  table: typeof eventContents | typeof contentChunks | typeof searchTexts,
  cutOff: number,
  limit: number,
): Promise<Expired> {
  return db.transaction(async (tx) => {
    const oldest = await tx
      .select({ place: sql<string>`ctid::text`, sessionId: table.sessionId })
      .from(table)
      .where(lte(table.storedAt, cutOff))
      .orderBy(table.storedAt)
      .limit(limit);
    if (oldest.length === 0) return { rows: 0, sessionIds: [] };
    const locked = await tx
      .select({ id: sessions.id })
      .from(sessions)
      .where(isAnyOf(sessions.id, distinctValues(oldest.map(({ sessionId }) => sessionId))))
      .for('no key update', { skipLocked: true });
    const sessionIds = locked.map(({ id }) => id);
    const isChosen = sql`ctid = any(${sql.param(oldest.map(({ place }) => place))}::text[]::tid[])`;
    const { count } = await tx
      .delete(table)
      .where(and(isChosen, isAnyOf(table.sessionId, sessionIds), lte(table.storedAt, cutOff)));
    await tx
      .update(sessions)
      .set({ expiredUpTo: cutOff, revision: sql`${sessions.revision} + 1` })
      .where(isAnyOf(sessions.id, sessionIds));
    return { rows: count, sessionIds };
  });
}

/** Deletes up to `limit` rows from each table of content and search text, of those that were stored by `cutOff`. */
export async function expireContent(db: Db, cutOff: number, limit: number): Promise<Expired> {
  const all: Expired[] = [];
  for (const table of [searchTexts, eventContents, contentChunks]) all.push(await expireIn(db, table, cutOff, limit));
  return {
    rows: sum(all.map(({ rows }) => rows)),
    sessionIds: distinctValues(all.flatMap(({ sessionIds }) => sessionIds)),
  };
}
