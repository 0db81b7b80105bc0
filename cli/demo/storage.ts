import { lt, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { databaseSizes } from '@/db/schema/storage';
import { DAY } from '@/lib/base/time';
import { recordSize } from '@/lib/retention/growth';

const DAYS = 14;

/** The history was imported just now, so each earlier day is given the share of the size that its messages make up. */
export async function simulateGrowth(db: Db, now: number): Promise<void> {
  const all = Math.max(1, await db.$count(messages));
  for (let back = DAYS; back > 0; back--) {
    const day = now - (now % DAY) - back * DAY;
    const share = (await db.$count(messages, lt(messages.at, day + DAY))) / all;
    const bytes = sql`round(pg_database_size(current_database()) * ${share}::float8)`;
    await db.insert(databaseSizes).values({ day, bytes }).onConflictDoNothing();
  }
  await recordSize(db, null, now);
}
