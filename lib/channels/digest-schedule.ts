// Decides when a channel's weekly digest is due, and lets one server at a time send it.
import { and, eq, lte, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { channels } from '@/db/schema/alerts';
import { MINUTE } from '@/lib/base/time';
import { mondayAt } from '@/lib/costs/days';
import { type ChannelRow, lastAttemptOf } from './attempts';
import type { Outcome } from './outcome';

type DigestSettings = Pick<ChannelRow, 'digest' | 'digestTimeZone'>;

const HOUR_OF_DAY = 9;
const RETRY_AFTER_MS = 10 * MINUTE;

/** Returns the latest time, up to `now`, at which a digest was due. */
export function lastDigestTime(now: number, timeZone: string): number {
  const thisWeeks = mondayAt(now, timeZone, { hour: HOUR_OF_DAY });
  return thisWeeks <= now ? thisWeeks : mondayAt(now, timeZone, { weeks: -1, hour: HOUR_OF_DAY });
}

const nextDigestTime = (now: number, timeZone: string): number =>
  mondayAt(lastDigestTime(now, timeZone), timeZone, { weeks: 1, hour: HOUR_OF_DAY });

export const firstDigestAt = ({ digest, digestTimeZone }: DigestSettings, now: number): number | null =>
  digest === 'off' ? null : nextDigestTime(now, digestTimeZone);

export const changesDigestTime = (before: DigestSettings, after: DigestSettings): boolean =>
  (before.digest === 'off') !== (after.digest === 'off') || before.digestTimeZone !== after.digestTimeZone;

/** Takes a channel whose digest is due. It is due again in a while, so a crash or an error only delays it. */
export async function claimDigest(db: Db, now: number): Promise<ChannelRow | undefined> {
  const due = db
    .select({ id: channels.id })
    .from(channels)
    .where(and(channels.enabled, lte(channels.digestDueAt, now)))
    .limit(1)
    .for('no key update', { skipLocked: true });
  const [channel] = await db
    .update(channels)
    .set({ digestDueAt: now + RETRY_AFTER_MS })
    .where(sql`${channels.id} = (${due})`)
    .returning();
  return channel;
}

/** Nothing is recorded if someone changed the digest's time during the attempt. */
export async function recordDigest(db: Db, channel: ChannelRow, outcome: Outcome, now: number): Promise<void> {
  const digestDueAt = outcome.kind === 'retry' ? undefined : nextDigestTime(now, channel.digestTimeZone);
  await db
    .update(channels)
    .set({ ...lastAttemptOf(outcome, now), digestDueAt })
    .where(and(eq(channels.id, channel.id), eq(channels.digestDueAt, channel.digestDueAt ?? 0)));
}
