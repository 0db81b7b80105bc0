import { and, eq, exists, isNotNull, lte, or, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { channels, deliveries } from '@/db/schema/alerts';
import { MINUTE } from '@/lib/base/time';
import type { ChannelRow } from './attempts';
import { channelTypeOf } from './types';

/** A service that is away for less than this is only being retried. */
const FAILING_AFTER_MS = 5 * MINUTE;

type ChannelState = Pick<ChannelRow, 'name' | 'switchedOffBy' | 'lastFault'>;

export interface ChannelFaults {
  switchedOff: ChannelState[];
  /** These are switched on, but an alert was refused or has been retried for a while, and nothing has arrived since. */
  failing: ChannelState[];
  /** Some channel works. */
  hasWorking: boolean;
  /** Some channel works and takes the `channel_off` alert. */
  canReportSwitchOff: boolean;
}

export async function loadChannelFaults(db: Db, now: number): Promise<ChannelFaults> {
  const isOverdue = and(
    eq(deliveries.state, 'pending'),
    sql`${deliveries.attempts} > 0`,
    lte(deliveries.createdAt, now - FAILING_AFTER_MS),
  );
  const wasRefused = and(
    eq(deliveries.state, 'failed'),
    sql`${deliveries}.attempted_at >= ${channels}.last_attempt_at`,
  );
  const undelivered = db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(sql`${deliveries}.channel_id = ${channels}.id`, or(isOverdue, wasRefused)));
  const { name, type, enabled, projects, kinds, switchedOffBy, lastFault } = channels;
  const isFailing = sql<boolean>`${and(enabled, isNotNull(lastFault), exists(undelivered))}`;
  const all = await db
    .select({ name, type, enabled, projects, kinds, switchedOffBy, lastFault, isFailing })
    .from(channels)
    .orderBy(name);

  const working = all.filter(
    (channel) => channel.enabled && !channel.isFailing && !channelTypeOf(channel.type).isHeartbeat,
  );
  return {
    switchedOff: all.filter((channel) => channel.switchedOffBy !== null),
    failing: all.filter((channel) => channel.isFailing),
    hasWorking: working.length > 0,
    canReportSwitchOff: working.some(
      ({ projects, kinds }) => projects.length === 0 && (kinds.length === 0 || kinds.includes('channel_off')),
    ),
  };
}
