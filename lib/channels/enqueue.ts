// Adds deliveries to the outbox when alerts fire or end.
import { randomUUID } from 'node:crypto';
import { and, eq, notInArray } from 'drizzle-orm';
import { insertRows, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { channels, deliveries } from '@/db/schema/alerts';
import type { Incident } from '@/lib/alerts/lifecycle/alert';
import { groupBy } from '@/lib/base/collections';
import type { ProjectNames } from '@/lib/projects/names';
import { outboxActionsFor } from './outbox-actions';
import { type Route, type RoutingContext, withCurrentProjectNames } from './routing';
import { HEARTBEAT_TYPE_NAMES } from './types';

/** Loads the channels that carry alerts. */
export async function loadRoutes(tx: Db, names: ProjectNames): Promise<Route[]> {
  const rows = await tx.select().from(channels).where(notInArray(channels.type, HEARTBEAT_TYPE_NAMES));
  // A channel that now gets only the digest must still close the alerts that it was told of, as one that is off does.
  return rows.map((row) => withCurrentProjectNames({ ...row, enabled: row.enabled && row.digest !== 'only' }, names));
}

/** Queues, withdraws and cancels the deliveries for these alerts. Returns true if the outbox changed. */
export async function fillOutbox(tx: Db, incidents: Incident[], context: RoutingContext): Promise<boolean> {
  if (context.routes.length === 0) return false;
  const ids = incidents.map(({ alert }) => alert.id);
  const announced = groupBy(
    await tx
      .select()
      .from(deliveries)
      .where(and(isAnyOf(deliveries.alertId, ids), eq(deliveries.type, 'firing')))
      .orderBy(deliveries.seq),
    (delivery) => delivery.alertId,
  );
  const actions = incidents.flatMap((incident) =>
    outboxActionsFor(incident, announced.get(incident.alert.id) ?? [], context),
  );

  const withdrawn = actions.flatMap((action) => (action.verb === 'withdraw' ? action.deliveryId : []));
  // A delivery that has been attempted must stay. It can be sent before it is due, in one message with others.
  if (withdrawn.length > 0)
    await tx.delete(deliveries).where(and(isAnyOf(deliveries.id, withdrawn), eq(deliveries.attempts, 0)));
  for (const [result, cancelled] of groupBy(
    actions.filter((action) => action.verb === 'cancel'),
    ({ result }) => result,
  )) {
    const isCancelled = isAnyOf(
      deliveries.id,
      cancelled.map(({ deliveryId }) => deliveryId),
    );
    await tx
      .update(deliveries)
      .set({ state: 'cancelled', result })
      .where(and(isCancelled, eq(deliveries.state, 'pending')));
  }
  const rows = actions
    .filter((action) => action.verb === 'send')
    .map(({ alertId, route, type, reason, dueAt }) => ({
      id: randomUUID(),
      alertId,
      channelId: route.id,
      channelName: route.name,
      type,
      reason,
      state: 'pending' as const,
      createdAt: context.now,
      dueAt,
    }));
  await insertRows(tx, deliveries, rows);
  return actions.length > 0;
}
