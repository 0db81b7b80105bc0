// Drops content some time after it arrived, so that an old log which is imported can be read for as long as a new one.
import { and, lte, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { eventContents, rejectedEvents, searchTexts } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { distinctValues } from '@/lib/base/collections';
import { DAY } from '@/lib/base/time';
import { loadSettings } from '@/lib/settings/store';
import { retentionOf } from './setting';

export const EXPIRY_STEP = 500;

export interface Expired {
  rows: number;
  sessionIds: string[];
}

/** Sessions are locked first, as ingest does, and one that ingest holds is left for the next step. */
function expireIn(db: Db, table: typeof eventContents | typeof searchTexts, cutOff: number): Promise<Expired> {
  return db.transaction(async (tx) => {
    const oldest = await tx
      .select({ place: sql<string>`ctid::text`, sessionId: table.sessionId })
      .from(table)
      .where(lte(table.storedAt, cutOff))
      .orderBy(table.storedAt)
      .limit(EXPIRY_STEP);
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

async function expireRejected(db: Db, cutOff: number): Promise<number> {
  const oldest = db
    .select({ place: sql`ctid` })
    .from(rejectedEvents)
    .where(lte(rejectedEvents.at, cutOff))
    .limit(EXPIRY_STEP);
  return (await db.delete(rejectedEvents).where(sql`ctid = any(array(${oldest}))`)).count;
}

/** One short step, between which ingest and pages get their turn. It drops no rows when none are due. */
export async function expireStep(db: Db, now: number): Promise<Expired> {
  const { contentDays } = retentionOf(await loadSettings(db));
  if (contentDays === null) return { rows: 0, sessionIds: [] };
  const cutOff = now - contentDays * DAY;
  const [excerpts, contents] = [await expireIn(db, searchTexts, cutOff), await expireIn(db, eventContents, cutOff)];
  return {
    rows: excerpts.rows + contents.rows + (await expireRejected(db, cutOff)),
    sessionIds: distinctValues([...excerpts.sessionIds, ...contents.sessionIds]),
  };
}
