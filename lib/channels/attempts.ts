// Records the result of each attempt to send, and schedules retries.
import { and, eq, gt, sql } from 'drizzle-orm';
import { type Merge, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alerts, channels, deliveries } from '@/db/schema/alerts';
import { DAY, MINUTE, SECOND } from '@/lib/base/time';
import type { Outcome } from './outcome';
import { channelTypeOf } from './types';

export type ChannelRow = typeof channels.$inferSelect;
export type DeliveryRow = typeof deliveries.$inferSelect;

const FIRST_DELAY_MS = 5 * SECOND;
const EARLY_DELAYS_MS = [FIRST_DELAY_MS, 30 * SECOND, 2 * MINUTE, 5 * MINUTE];
const LATER_DELAY_MS = 10 * MINUTE;
const GIVE_UP_AFTER_MS = DAY;

function afterAttempt(
  { id, attempts, createdAt, projects, severity }: DeliveryRow,
  outcome: Outcome,
  now: number,
): Partial<DeliveryRow> {
  const tried = { id, projects, severity, attemptedAt: now, dueAt: now, result: outcome.result };
  if (outcome.kind !== 'retry') return { ...tried, state: outcome.kind === 'sent' ? 'sent' : 'failed' };
  if (now - createdAt >= GIVE_UP_AFTER_MS)
    return { ...tried, state: 'failed', result: `${outcome.result}; given up after a day` };
  const delayMs = Math.max(outcome.waitMs ?? 0, EARLY_DELAYS_MS[attempts - 1] ?? LATER_DELAY_MS);
  return { ...tried, state: 'pending', dueAt: now + delayMs };
}

export async function failPending(tx: Db, channelId: string, result: string): Promise<void> {
  await tx
    .update(deliveries)
    .set({ state: 'failed', result })
    .where(and(eq(deliveries.channelId, channelId), eq(deliveries.state, 'pending')));
}

/**
 * Sends at once what a channel that has been fixed is waiting to retry. Of what failed, it queues again the latest message
 * of each open alert, and the resolution of each alert that the channel knows.
 */
export async function resumeDeliveries(tx: Db, channelId: string, now: number): Promise<void> {
  const others = sql`select from ${deliveries} as other
    where other.alert_id = ${deliveries.alertId} and other.channel_id = ${channelId}`;
  const isOpen = sql`exists (select from ${alerts} where ${alerts.id} = ${deliveries.alertId} and ${alerts.resolvedAt} is null)`;
  const isStillNeeded = sql`case ${deliveries.type}
    when 'firing' then ${isOpen} and not exists (${others} and other.seq > ${deliveries.seq})
    else exists (${others} and other.state in ('sent', 'cancelled')) end`;
  // A message that is cancelled is queued afresh when its acknowledgement or silence ends.
  const state = sql`case when ${deliveries.type} = 'firing' and exists (select from ${alerts}
    where ${alerts.id} = ${deliveries.alertId} and ${alerts.unacknowledgedSince} is null) then 'cancelled' else 'pending' end`;
  const isOfChannel = eq(deliveries.channelId, channelId);
  await tx
    .update(deliveries)
    .set({ state, createdAt: now, dueAt: now })
    .where(and(isOfChannel, eq(deliveries.state, 'failed'), isStillNeeded));
  await tx
    .update(deliveries)
    .set({ dueAt: now })
    .where(and(isOfChannel, eq(deliveries.state, 'pending'), gt(deliveries.attempts, 0)));
}

export const lastAttemptOf = (outcome: Outcome, now: number): Pick<ChannelRow, 'lastAttemptAt' | 'lastFault'> => ({
  lastAttemptAt: now,
  lastFault: outcome.kind === 'sent' ? (outcome.fault ?? null) : outcome.result,
});

/** A delivery that was stopped during its attempt stays stopped, unless it arrived. */
const unlessStopped: Merge = (stored, incoming) =>
  `case when deliveries.state = 'pending' or incoming.state = 'sent' then ${incoming} else ${stored} end`;

/** A delivery is marked as sent only here. If the server crashes before this, it is sent again with the same id. */
export async function recordAttempt(
  db: Db,
  channel: ChannelRow,
  batch: DeliveryRow[],
  outcome: Outcome,
  now: number,
): Promise<void> {
  const pauseMs = Math.max(
    channelTypeOf(channel.type).minIntervalMs,
    outcome.kind === 'retry' ? Math.max(FIRST_DELAY_MS, outcome.waitMs ?? 0) : 0,
  );
  const isGone = outcome.kind === 'gone';
  await db.transaction(async (tx) => {
    const updated = await tx
      .update(channels)
      .set({
        ...lastAttemptOf(outcome, now),
        busyUntil: now + pauseMs,
        ...(isGone && { enabled: false, switchedOffAt: now, switchedOffBy: outcome.result }),
      })
      .where(and(eq(channels.id, channel.id), eq(channels.busyUntil, channel.busyUntil)))
      .returning();
    // The lease has expired, and the server that now holds it will record its own attempt.
    if (updated.length === 0) return;
    await updateRows(
      tx,
      deliveries,
      batch.map((delivery) => afterAttempt(delivery, outcome, now)),
      ['id'],
      { state: unlessStopped, result: unlessStopped },
    );
    if (isGone) await failPending(tx, channel.id, `The channel was switched off after ${outcome.result}`);
  });
}
