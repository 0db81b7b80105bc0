// Decides which channels are notified of an alert, and when.

import type { deliveries } from '@/db/schema/alerts';
import type { RulesOf } from '@/lib/alerts/config';
import { type AlertRow, type Incident, isPresent, type Member } from '@/lib/alerts/lifecycle/alert';
import { isSilenced, type Matcher, severityOf } from '@/lib/alerts/lifecycle/rating';
import { lifecycleOf } from '@/lib/alerts/rules';
import { rankOf } from '@/lib/alerts/severity';
import { SECOND } from '@/lib/base/time';
import type { ProjectNames } from '@/lib/projects/names';
import { channelTypeOf } from './types';

export interface Route {
  id: string;
  name: string;
  type: string;
  enabled: boolean;
  /** An empty list of projects or of kinds matches all of them. */
  projects: string[];
  kinds: string[];
  minSeverity: string;
  groupWaitSeconds: number;
}

export interface RoutingContext {
  silences: Matcher[];
  routes: Route[];
  rulesOf: RulesOf;
  now: number;
}

type Delivery = typeof deliveries.$inferSelect;

export type OutboxAction =
  | { verb: 'send'; alertId: string; route: Route; type: Delivery['type']; dueAt: number }
  | { verb: 'withdraw'; deliveryId: string };

/** Returns the alert's members that are in the channel's projects and are not silenced. */
export function membersFor(route: Route, { alert, members }: Incident, silences: Matcher[]): Member[] {
  return members.filter(
    (member) =>
      (route.projects.length === 0 || route.projects.includes(member.project ?? '')) &&
      !isSilenced(member, alert, silences),
  );
}

function shouldNotify(route: Route, incident: Incident, { silences, rulesOf }: RoutingContext): boolean {
  const { alert } = incident;
  if (!route.enabled || alert.acknowledgedAt !== null || (route.kinds.length > 0 && !route.kinds.includes(alert.kind)))
    return false;
  return membersFor(route, incident, silences).some(
    (member) => isPresent(member) && rankOf(severityOf(member, alert, rulesOf)) >= rankOf(route.minSeverity),
  );
}

/**
 * People are notified only of an ending that they are waiting for. A receiver that tracks alerts must get every ending,
 * so its delivery is queued even while the channel is switched off.
 */
function shouldSendResolution(route: Route, { kind, ending }: AlertRow): boolean {
  const isAwaited =
    ending === 'recovered' ||
    (ending === 'expired' && lifecycleOf(kind).notifiesOnExpiry) ||
    (ending === 'superseded' && lifecycleOf(kind).endsWithRun);
  return (isAwaited && route.enabled) || channelTypeOf(route.type).tracksAlerts === true;
}

/** `announcements` are the alert's `firing` deliveries. A channel gets only one, even if the alert gains members. */
export function outboxActionsFor(
  incident: Incident,
  announcements: Delivery[],
  context: RoutingContext,
): OutboxAction[] {
  const { alert } = incident;
  const { routes, now } = context;
  return routes.flatMap((route): OutboxAction[] => {
    const send = { verb: 'send', alertId: alert.id, route } as const;
    const announcement = announcements.find(({ channelId }) => channelId === route.id);
    const isWanted = shouldNotify(route, incident, context);
    if (!announcement)
      return isWanted ? [{ ...send, type: 'firing', dueAt: now + route.groupWaitSeconds * SECOND }] : [];
    const isWaiting =
      announcement.state === 'pending' &&
      announcement.attempts === 0 &&
      (announcement.dueAt > now || alert.acknowledgedAt !== null || alert.silenced);
    if (isWaiting) return isWanted ? [] : [{ verb: 'withdraw', deliveryId: announcement.id }];
    const needsResolution =
      alert.resolvedAt !== null && announcement.state !== 'failed' && shouldSendResolution(route, alert);
    return needsResolution ? [{ ...send, type: 'resolved', dueAt: now }] : [];
  });
}

/**
 * A channel stores the project names that it was given, so that it can follow a project through a merge and a later
 * split.
 */
export const withCurrentProjectNames = (route: Route, { current }: ProjectNames): Route => ({
  ...route,
  projects: route.projects.map(current),
});
