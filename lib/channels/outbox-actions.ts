// Decides when a channel is sent a message about an alert, and when a message that is still pending is stopped.
import type { AlertRow, Incident, Member } from '@/lib/alerts/lifecycle/alert';
import { severityOf } from '@/lib/alerts/lifecycle/rating';
import { lifecycleOf } from '@/lib/alerts/rules';
import { rankOf, worstOf } from '@/lib/alerts/severity';
import { MINUTE, SECOND } from '@/lib/base/time';
import type { DeliveryRow } from './attempts';
import { dueMembersFor, isSilencedFor, type Route, type RoutingContext } from './routing';
import { channelTypeOf } from './types';

/** A storm gains projects one by one, so they are reported together, at most this often. */
const UPDATE_INTERVAL_MS = 5 * MINUTE;

export type OutboxAction =
  | ({ verb: 'send'; route: Route } & Pick<DeliveryRow, 'alertId' | 'type' | 'reason' | 'dueAt'>)
  /** The delivery has never been attempted, so it is deleted. */
  | { verb: 'withdraw'; deliveryId: string }
  | { verb: 'cancel'; deliveryId: string; result: string };

/** What is known of one alert and one channel. */
interface ChannelAlert extends RoutingContext {
  route: Route;
  incident: Incident;
  dueMembers: Member[];
  /** The alert's `firing` deliveries to the channel, oldest first. */
  announcements: DeliveryRow[];
}

function reasonToSend({
  route,
  incident,
  dueMembers,
  announcements,
  rulesOf,
  names,
  now,
}: ChannelAlert): DeliveryRow['reason'] {
  if (dueMembers.length === 0) return null;
  // A message that the service refused counts too, or it would be sent again in every review.
  const finished = announcements.filter(({ state }) => state !== 'cancelled');
  const last = finished.at(-1);
  if (!last) return 'new';

  const quietMs = now - (last.attemptedAt ?? last.createdAt);
  const severity = worstOf(dueMembers.map((member) => severityOf(member, incident.alert, rulesOf)));
  if (rankOf(severity) > rankOf(worstOf(finished.map((delivery) => delivery.severity)))) return 'update';
  const known = new Set(finished.flatMap(({ projects }) => projects ?? []).map(names.current));
  const hasNewProject = dueMembers.some(({ project }) => project !== null && !known.has(names.current(project)));
  if (hasNewProject && quietMs >= UPDATE_INTERVAL_MS) return 'update';
  const reminds = severity === 'critical' && route.remindAfterSeconds > 0;
  return reminds && quietMs >= route.remindAfterSeconds * SECOND ? 'reminder' : null;
}

/** The first message of an alert is still sent if the problem passes after it was due, so that a slow channel misses none. */
function reasonToStop(
  pending: DeliveryRow,
  { route, incident, dueMembers, silences, now }: ChannelAlert,
): string | undefined {
  if (incident.alert.acknowledgedAt !== null) return 'The alert was acknowledged';
  if (isSilencedFor(route, incident, silences)) return 'The alert was silenced';
  const isOwed = pending.reason === 'new' && (pending.attempts > 0 || pending.dueAt <= now);
  return dueMembers.length > 0 || isOwed ? undefined : 'It is no longer needed';
}

/** People are notified only of an ending that they are waiting for. */
function isAwaited({ kind, ending }: AlertRow): boolean {
  const { notifiesOnExpiry = false, endsWithRun = false } = lifecycleOf(kind);
  return (
    ending === 'recovered' || (ending === 'expired' && notifiesOnExpiry) || (ending === 'superseded' && endsWithRun)
  );
}

/**
 * A receiver that tracks alerts must get every ending, even while its channel is switched off, and even if the attempt
 * that was cancelled only seemed to fail.
 */
function needsResolution({ route, incident: { alert }, announcements }: ChannelAlert, stopped?: DeliveryRow): boolean {
  if (alert.resolvedAt === null) return false;
  const states = announcements
    .filter((delivery) => delivery !== stopped || delivery.attempts > 0)
    .map((delivery) => (delivery === stopped ? 'cancelled' : delivery.state));
  if (channelTypeOf(route.type).tracksAlerts) return states.some((state) => state !== 'failed');
  return route.enabled && isAwaited(alert) && states.some((state) => state === 'sent' || state === 'pending');
}

function actionsFor(channelAlert: ChannelAlert): OutboxAction[] {
  const { route, incident, announcements, now } = channelAlert;
  const send = { verb: 'send', alertId: incident.alert.id, route } as const;
  const actions: OutboxAction[] = [];

  const pending = announcements.find(({ state }) => state === 'pending');
  const result = pending && reasonToStop(pending, channelAlert);
  if (pending && result) {
    const deliveryId = pending.id;
    actions.push(pending.attempts === 0 ? { verb: 'withdraw', deliveryId } : { verb: 'cancel', deliveryId, result });
  }
  const reason = pending ? null : reasonToSend(channelAlert);
  if (reason) actions.push({ ...send, type: 'firing', reason, dueAt: now + route.groupWaitSeconds * SECOND });
  if (needsResolution(channelAlert, result ? pending : undefined))
    actions.push({ ...send, type: 'resolved', reason: null, dueAt: now });
  return actions;
}

/** `announcements` are the alert's `firing` deliveries to all channels, oldest first. */
export function outboxActionsFor(
  incident: Incident,
  announcements: DeliveryRow[],
  context: RoutingContext,
): OutboxAction[] {
  return context.routes.flatMap((route) =>
    actionsFor({
      ...context,
      route,
      incident,
      dueMembers: dueMembersFor(route, incident, context),
      announcements: announcements.filter(({ channelId }) => channelId === route.id),
    }),
  );
}
