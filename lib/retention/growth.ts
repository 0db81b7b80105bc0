// Follows the database's size from day to day, and works out how long its disk will last.
import { desc, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { databaseSizes } from '@/db/schema/storage';
import { DAY } from '@/lib/base/time';
import type { Retention } from './setting';

export type DailySize = typeof databaseSizes.$inferSelect;

/** The rate of growth is the average over this many days, which evens out weekends. */
const AVERAGED_DAYS = 7;

const WARN_WITHIN_DAYS = 7;

/** Postgres needs room to work, however slowly it grows. */
const MIN_FREE_SHARE = 0.1;

export async function recordSize(db: Db, freeBytes: number | null, now: number): Promise<void> {
  const size = { bytes: sql`pg_database_size(current_database())`, freeBytes };
  await db
    .insert(databaseSizes)
    .values({ day: now - (now % DAY), ...size })
    .onConflictDoUpdate({ target: databaseSizes.day, set: { bytes: sql`excluded.bytes`, freeBytes } });
}

/** Returns the oldest first. */
export async function loadSizes(db: Db, days = AVERAGED_DAYS + 1): Promise<DailySize[]> {
  return (await db.select().from(databaseSizes).orderBy(desc(databaseSizes.day)).limit(days)).reverse();
}

export interface Outlook {
  /** It is null until there are measurements from two days. */
  bytesPerDay: number | null;
  /** It is null if neither the database nor the setting says how large the disk is. */
  freeBytes: number | null;
  daysLeft: number | null;
  isNearlyFull: boolean;
}

export function outlookOf(sizes: DailySize[], { diskGigabytes }: Pick<Retention, 'diskGigabytes'>): Outlook {
  const [first, last] = [sizes.slice(-AVERAGED_DAYS - 1)[0], sizes.at(-1)];
  if (!first || !last) return { bytesPerDay: null, freeBytes: null, daysLeft: null, isNearlyFull: false };
  const bytesPerDay = first === last ? null : Math.round(((last.bytes - first.bytes) * DAY) / (last.day - first.day));
  const limits = [last.freeBytes, diskGigabytes && Math.round(diskGigabytes * 1e9) - last.bytes].filter(
    (free) => free !== null,
  );
  const freeBytes = limits.length === 0 ? null : Math.max(0, Math.min(...limits));
  if (freeBytes === null) return { bytesPerDay, freeBytes, daysLeft: null, isNearlyFull: false };
  const daysLeft = bytesPerDay !== null && bytesPerDay > 0 ? Math.floor(freeBytes / bytesPerDay) : null;
  const isNearlyFull = freeBytes < MIN_FREE_SHARE * last.bytes || (daysLeft !== null && daysLeft < WARN_WITHIN_DAYS);
  return { bytesPerDay, freeBytes, daysLeft, isNearlyFull };
}
