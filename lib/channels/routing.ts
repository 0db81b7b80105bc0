// Decides who is told of an alert, and when.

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
  /** Empty for all. */
  projects: string[];
  kinds: string[];
  minSeverity: string;
  groupWaitSeconds: number;
}

export interface Audience {
  silences: Matcher[];
  routes: Route[];
  rulesOf: RulesOf;
  now: number;
}

type Delivery = typeof deliveries.$inferSelect;

export type OutboxAction =
  | { verb: 'send'; alertId: string; route: Route; type: Delivery['type']; dueAt: number }
  | { verb: 'withdraw'; deliveryId: string };

/** The members that a channel may be told of. */
export function membersFor(route: Route, { alert, members }: Incident, silences: Matcher[]): Member[] {
  return members.filter(
    (member) =>
      (route.projects.length === 0 || route.projects.includes(member.project ?? '')) &&
      !isSilenced(member, alert, silences),
  );
}

function wants(route: Route, incident: Incident, { silences, rulesOf }: Audience): boolean {
  const { alert } = incident;
  if (!route.enabled || alert.acknowledgedAt !== null || (route.kinds.length > 0 && !route.kinds.includes(alert.kind)))
    return false;
  return membersFor(route, incident, silences).some(
    (member) => isPresent(member) && rankOf(severityOf(member, alert, rulesOf)) >= rankOf(route.minSeverity),
  );
}

/** People hear of an end that they are waiting for. A service that keeps the alert's state hears of all, if need be once it is switched on again. */
function hearsOfEnd(route: Route, { kind, ending }: AlertRow): boolean {
  const isAwaited =
    ending === 'recovered' ||
    (ending === 'expired' && lifecycleOf(kind).notifiesOnExpiry) ||
    (ending === 'superseded' && lifecycleOf(kind).endsWithRun);
  return (isAwaited && route.enabled) || channelTypeOf(route.type).tracksAlerts === true;
}

/** `announcements` are the alert's deliveries of the type `firing`. A channel gets one, however the alert grows. */
export function outboxActionsFor(incident: Incident, announcements: Delivery[], audience: Audience): OutboxAction[] {
  const { alert } = incident;
  const { routes, now } = audience;
  return routes.flatMap((route): OutboxAction[] => {
    const send = { verb: 'send', alertId: alert.id, route } as const;
    const announcement = announcements.find(({ channelId }) => channelId === route.id);
    const isWanted = wants(route, incident, audience);
    if (!announcement)
      return isWanted ? [{ ...send, type: 'firing', dueAt: now + route.groupWaitSeconds * SECOND }] : [];
    const isWaiting =
      announcement.state === 'pending' &&
      announcement.attempts === 0 &&
      (announcement.dueAt > now || alert.acknowledgedAt !== null || alert.silenced);
    if (isWaiting) return isWanted ? [] : [{ verb: 'withdraw', deliveryId: announcement.id }];
    const isOwedEnd = alert.resolvedAt !== null && announcement.state !== 'failed' && hearsOfEnd(route, alert);
    return isOwedEnd ? [{ ...send, type: 'resolved', dueAt: now }] : [];
  });
}

/** A channel keeps the project names that it was given, so that it follows a project through a merge and a split. */
export const underCurrentNames = (route: Route, { current }: ProjectNames): Route => ({
  ...route,
  projects: route.projects.map(current),
});
