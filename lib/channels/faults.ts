import { and, eq, exists, isNotNull, isNull, lte, or, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { channels, deliveries } from '@/db/schema/alerts';
import { MINUTE } from '@/lib/base/time';
import type { ChannelRow } from './attempts';
import type { Keyring } from './encryption';
import { encryptionOf } from './stored-target';
import { channelTypeOf } from './types';

/** A service that is away for less than this is only being retried. */
const FAILING_AFTER_MS = 5 * MINUTE;

type ChannelState = Pick<ChannelRow, 'name' | 'switchedOffBy' | 'lastFault'>;

export interface ChannelFaults {
  switchedOff: ChannelState[];
  /** These are switched on, but an alert was refused or has been retried for a while, and nothing has arrived since. */
  failing: ChannelState[];
  /** These are switched on, but the server lacks the key to their secrets. */
  unreadable: ChannelState[];
  /** Some channel works. */
  hasWorking: boolean;
  /** Some channel works and takes the `channel_off` alert. */
  canReportSwitchOff: boolean;
}

/** A person's own channel is left out, because only they can fix it, and it carries none of the team's alerts. */
export async function loadChannelFaults(db: Db, now: number, keys: Keyring): Promise<ChannelFaults> {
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
  const { id, name, type, target, enabled, projects, kinds, switchedOffBy, lastFault } = channels;
  const isFailing = sql<boolean>`${and(enabled, isNotNull(lastFault), exists(undelivered))}`;
  const all = await db
    .select({ id, name, type, target, enabled, projects, kinds, switchedOffBy, lastFault, isFailing })
    .from(channels)
    .where(isNull(channels.personId))
    .orderBy(name);

  const unreadable = all.filter((channel) => channel.enabled && encryptionOf(channel, keys) === 'unreadable');
  const readable = all.filter((channel) => !unreadable.includes(channel));
  const working = readable.filter(
    (channel) => channel.enabled && !channel.isFailing && !channelTypeOf(channel.type).isHeartbeat,
  );
  return {
    switchedOff: all.filter((channel) => channel.switchedOffBy !== null),
    failing: readable.filter((channel) => channel.isFailing),
    unreadable,
    hasWorking: working.length > 0,
    canReportSwitchOff: working.some(
      ({ projects, kinds }) => projects.length === 0 && (kinds.length === 0 || kinds.includes('channel_off')),
    ),
  };
}
