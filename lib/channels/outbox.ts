// Sends the deliveries that are due. A lease on each channel lets several servers share the work.
import { and, eq, exists, inArray, lte, or, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { withoutPrivateText } from '@/db/project-scope';
import { channels, deliveries } from '@/db/schema/alerts';
import { loadIncidents } from '@/lib/alerts/lifecycle/store';
import { presentAlerts } from '@/lib/alerts/present';
import { activeSilences } from '@/lib/alerts/silences';
import { projectNamesOf } from '@/lib/projects/names';
import { loadSettings } from '@/lib/settings/store';
import { type ChannelRow, type DeliveryRow, recordAttempt } from './attempts';
import type { Notification, Notifications } from './channel-type';
import { isAudienceOf, membersFor, withCurrentProjectNames } from './routing';
import { ATTEMPT_TIMEOUT_MS, type Sender, send, testNotification } from './send';
import { channelTypeOf, HEARTBEAT_TYPE_NAMES } from './types';

/** If a server dies while it is sending, another may take over the channel after this long. */
const LEASE_MS = 2 * ATTEMPT_TIMEOUT_MS;
const MAX_IN_ONE_MESSAGE = 200;

/** A channel must get an alert's firing message before its resolution. */
const IS_NEXT_OF_ITS_ALERT = sql`${deliveries.state} = 'pending' and not exists (
  select from ${deliveries} as earlier
  where earlier.alert_id = ${deliveries}.alert_id and earlier.channel_id = ${deliveries}.channel_id
    and earlier.state = 'pending' and earlier.seq < ${deliveries}.seq)`;

function hasWork(db: Db, now: number): SQL | undefined {
  const due = db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(sql`${deliveries}.channel_id = ${channels}.id`, lte(deliveries.dueAt, now), IS_NEXT_OF_ITS_ALERT));
  return and(
    channels.enabled,
    lte(channels.busyUntil, now),
    or(inArray(channels.type, HEARTBEAT_TYPE_NAMES), exists(due)),
  );
}

export async function channelsWithWork(db: Db, now: number): Promise<string[]> {
  return (await db.select({ id: channels.id }).from(channels).where(hasWork(db, now))).map(({ id }) => id);
}

/**
 * Leases a channel and picks its next deliveries. A message for people includes all that are pending, even those not
 * yet due, so that a burst of alerts becomes one message.
 */
function claim(
  db: Db,
  channelId: string,
  now: number,
): Promise<{ channel: ChannelRow; batch: DeliveryRow[] } | undefined> {
  return db.transaction(async (tx) => {
    const [channel] = await tx
      .update(channels)
      .set({ busyUntil: now + LEASE_MS })
      .where(and(eq(channels.id, channelId), hasWork(tx, now)))
      .returning();
    if (!channel) return undefined;
    const { tracksAlerts } = channelTypeOf(channel.type);
    const next = await tx
      .select({ id: deliveries.id })
      .from(deliveries)
      .where(
        and(
          eq(deliveries.channelId, channelId),
          IS_NEXT_OF_ITS_ALERT,
          tracksAlerts ? lte(deliveries.dueAt, now) : undefined,
        ),
      )
      .orderBy(deliveries.seq)
      .limit(tracksAlerts ? 1 : MAX_IN_ONE_MESSAGE);
    const batch = await tx
      .update(deliveries)
      .set({ attempts: sql`${deliveries.attempts} + 1` })
      .where(
        isAnyOf(
          deliveries.id,
          next.map(({ id }) => id),
        ),
      )
      .returning();
    return { channel, batch: batch.sort((a, b) => a.seq - b.seq) };
  });
}

async function notificationsOf(
  db: Db,
  channel: ChannelRow,
  batch: DeliveryRow[],
  { publicUrl, now }: Sender,
): Promise<Notification[]> {
  const names = projectNamesOf(await loadSettings(db));
  const route = withCurrentProjectNames(channel, names);
  const silences = await activeSilences(db, names, now());
  const incidents = (
    await loadIncidents(
      db,
      batch.map(({ alertId }) => alertId),
    )
  ).map((incident) => {
    const inAnyProject = incident.members.filter((member) => isAudienceOf(route, incident.alert, member));
    const members = [membersFor(route, incident, silences), membersFor(route, incident, []), inAnyProject].find(
      (some) => some.length > 0,
    );
    return { ...incident, members: members ?? incident.members };
  });
  // A person's own channel quotes no content, because no admin has checked where it leads.
  const presented = await presentAlerts(withoutPrivateText(db), incidents, {
    publicUrl,
    now: now(),
    seesContent: channel.personId === null,
  });
  return batch.flatMap(({ id, type, reason, alertId }) =>
    presented
      .filter((alert) => alert.id === alertId)
      .map((alert) => ({ id, type, reason: reason ?? undefined, alert })),
  );
}

/** Sends a channel's next message, if one is due and no other server is sending. Returns true if it made an attempt. */
export async function sendNext(db: Db, channelId: string, sender: Sender): Promise<boolean> {
  const claimed = await claim(db, channelId, sender.now());
  if (!claimed) return false;
  const { channel, batch } = claimed;
  const notifications = channelTypeOf(channel.type).isHeartbeat
    ? [testNotification(sender)]
    : await notificationsOf(db, channel, batch, sender);
  if (notifications.length === 0) return false;
  const outcome = await send(channel, notifications as Notifications, sender);
  const attempted = batch.map((delivery) => {
    const alert = notifications.find(({ id }) => id === delivery.id)?.alert;
    return { ...delivery, projects: alert?.projects ?? null, severity: alert?.severity ?? null };
  });
  await recordAttempt(db, channel, attempted, outcome, sender.now());
  return true;
}
