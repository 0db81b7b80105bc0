// Deletes old content. Its age counts from when it arrived, so that an imported old log is kept as long as a new one.

import { and, isNotNull, lte, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { rejectedEvents } from '@/db/schema/rejections';
import { setAside } from '@/db/schema/set-aside';
import { DAY } from '@/lib/base/time';
import { expireContent } from '@/lib/events/store';
import { loadSettings } from '@/lib/settings/store';
import { retentionOf } from './setting';

export const EXPIRY_STEP = 500;

export interface Expired {
  rows: number;
  sessionIds: string[];
}

async function expireRejected(db: Db, cutOff: number): Promise<number> {
  const oldest = db
    .select({ place: sql`ctid` })
    .from(rejectedEvents)
    .where(lte(rejectedEvents.at, cutOff))
    .limit(EXPIRY_STEP);
  return (await db.delete(rejectedEvents).where(sql`ctid = any(array(${oldest}))`)).count;
}

/** The events stay, so that their status and costs can still be stored. */
async function expireSetAside(db: Db, cutOff: number): Promise<number> {
  const oldest = db
    .select({ place: sql`ctid` })
    .from(setAside)
    .where(and(lte(setAside.at, cutOff), isNotNull(setAside.contents)))
    .limit(EXPIRY_STEP);
  return (await db.update(setAside).set({ contents: null }).where(sql`ctid = any(array(${oldest}))`)).count;
}

/** Deletes a limited number of rows, so that ingest and pages are not blocked. Call it until it returns no rows. */
export async function expireStep(db: Db, now: number): Promise<Expired> {
  const { contentDays } = retentionOf(await loadSettings(db));
  if (contentDays === null) return { rows: 0, sessionIds: [] };
  const cutOff = now - contentDays * DAY;
  const { rows, sessionIds } = await expireContent(db, cutOff, EXPIRY_STEP);
  return { rows: rows + (await expireRejected(db, cutOff)) + (await expireSetAside(db, cutOff)), sessionIds };
}
