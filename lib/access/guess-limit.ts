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

export interface PasswordAttempt {
  email: string;
  /** The network address that the request came from. */
  client: string;
}

const WINDOW_MS = 15 * MINUTE;

/** The limit for an email address alone is the highest, so that one stranger cannot lock its owner out. */
const limitsOf = ({ email, client }: PasswordAttempt): Map<string, number> =>
  new Map([
    [hashOf(compoundKey('both', email, client)), 10],
    [hashOf(compoundKey('client', client)), 50],
    [hashOf(compoundKey('email', email)), 100],
  ]);

/** Throws if a limit is reached. The transaction then rolls back, so a refused guess is not counted. */
function countGuess(db: Db, limits: Map<string, number>, now: number): Promise<void> {
  const hasExpired = sql`${failedSignIns.until} <= ${toIso(now)}`;
  return db.transaction(async (tx) => {
    const counts = await tx
      .insert(failedSignIns)
      .values([...limits.keys()].map((key) => ({ key, count: 1, until: now + WINDOW_MS })))
      .onConflictDoUpdate({
        target: failedSignIns.key,
        set: {
          count: sql`case when ${hasExpired} then 1 else ${failedSignIns.count} + 1 end`,
          until: sql`case when ${hasExpired} then excluded.until else ${failedSignIns.until} end`,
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

/**
 * Counts a guess before checking it, so that parallel guesses cannot get past the limit. A correct guess is subtracted
 * again.
 */
export async function withGuessLimit(
  { db, now }: { db: Db; now(): number },
  attempt: PasswordAttempt,
  isCorrect: () => Promise<boolean>,
): Promise<boolean> {
  const limits = limitsOf(attempt);
  await countGuess(db, limits, now());
  if (!(await isCorrect())) return false;
  for (const key of limits.keys())
    await db
      .update(failedSignIns)
      .set({ count: sql`greatest(0, ${failedSignIns.count} - 1)` })
      .where(isAnyOf(failedSignIns.key, [key]));
  return true;
}

/** Clears the counts of an address whose owner has proved who they are in another way. The client's own count stays. */
export async function resetGuessCounts(db: Db, attempt: PasswordAttempt): Promise<void> {
  const [both = '', , email = ''] = limitsOf(attempt).keys();
  await db.delete(failedSignIns).where(isAnyOf(failedSignIns.key, [both, email]));
}
