// Limits guesses at passwords. The counts are in the database, so that they hold across servers and restarts.
import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { failedSignIns } from '@/db/schema/access';
import { compoundKey } from '@/lib/base/collections';
import { AppError } from '@/lib/base/errors';
import { formatDuration } from '@/lib/base/format';
import { MINUTE, SECOND, toIso } from '@/lib/base/time';
import { hashOf } from './tokens';

export interface Guesser {
  email: string;
  /** The network address that the request came from. */
  client: string;
}

const WINDOW_MS = 15 * MINUTE;

/** The limit on an address alone is the highest, so that one stranger cannot lock its owner out. */
const limitsOf = ({ email, client }: Guesser): Map<string, number> =>
  new Map([
    [hashOf(compoundKey('both', email, client)), 10],
    [hashOf(compoundKey('client', client)), 50],
    [hashOf(compoundKey('email', email)), 100],
  ]);

/** A refused guess is rolled back, and so counts for nothing. */
function countGuess(db: Db, limits: Map<string, number>, now: number): Promise<void> {
  const isOver = sql`${failedSignIns.until} <= ${toIso(now)}`;
  return db.transaction(async (tx) => {
    const counts = await tx
      .insert(failedSignIns)
      .values([...limits.keys()].map((key) => ({ key, count: 1, until: now + WINDOW_MS })))
      .onConflictDoUpdate({
        target: failedSignIns.key,
        set: {
          count: sql`case when ${isOver} then 1 else ${failedSignIns.count} + 1 end`,
          until: sql`case when ${isOver} then excluded.until else ${failedSignIns.until} end`,
        },
      })
      .returning();
    const waitMs = Math.max(
      ...counts.map(({ key, count, until }) => (count > (limits.get(key) ?? 0) ? until - now : 0)),
    );
    if (waitMs > 0) {
      const message = `Too many wrong passwords. Try again in ${formatDuration(Math.ceil(waitMs / MINUTE) * MINUTE)}.`;
      throw new AppError('too_many_attempts', message, Math.ceil(waitMs / SECOND));
    }
  });
}

/** A guess is counted before it is checked, so that many at once gain nothing, and taken back if it was right. */
export async function limitingGuesses(
  { db, now }: { db: Db; now(): number },
  guesser: Guesser,
  isRight: () => Promise<boolean>,
): Promise<boolean> {
  const limits = limitsOf(guesser);
  await countGuess(db, limits, now());
  if (!(await isRight())) return false;
  for (const key of limits.keys())
    await db
      .update(failedSignIns)
      .set({ count: sql`greatest(0, ${failedSignIns.count} - 1)` })
      .where(isAnyOf(failedSignIns.key, [key]));
  return true;
}

/** For someone who has shown by other means that the address is theirs. The client's own count stays. */
export async function forgiveGuesses(db: Db, guesser: Guesser): Promise<void> {
  const [both = '', , email = ''] = limitsOf(guesser).keys();
  await db.delete(failedSignIns).where(isAnyOf(failedSignIns.key, [both, email]));
}
