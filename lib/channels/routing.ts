// Decides who is told of an alert, and when.
import type { deliveries } from '@/db/schema/alerts';
import { type AlertRow, type Incident, isPresent, type Member, OF_WORK_UNDER_WAY } from '@/lib/alerts/lifecycle/alert';
import { rankOf, type Severity } from '@/lib/alerts/rules/catalogue';
import type { RulesOf } from '@/lib/alerts/rules/in-force';
import { SECOND } from '@/lib/base/time';
import { CHANNEL_TYPES, type ChannelType } from './catalogue';

export interface Matcher {
  project: string | null;
  host: string | null;
  kind: string | null;
}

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

export type Errand =
  | { verb: 'send'; alertId: string; route: Route; type: Delivery['type']; dueAt: number }
  | { verb: 'withdraw'; deliveryId: string };

function isSilenced(member: Member, { kind }: AlertRow, silences: Matcher[]): boolean {
  return silences.some(
    (silence) =>
      (silence.kind ?? kind) === kind &&
      (silence.project ?? member.project) === member.project &&
      (silence.host ?? member.host) === member.host,
  );
}

const severityOf = (member: Member, { kind }: AlertRow, rulesOf: RulesOf): Severity =>
  rulesOf(member.project)[kind].severity;

/** An alert is as severe as its worst member, and is silenced only if all of them are. */
export function rated({ alert, members }: Incident, { silences, rulesOf }: Audience): Incident {
  const present = members.filter(isPresent);
  if (present.length === 0) return { alert, members };
  const severity = present
    .map((member) => severityOf(member, alert, rulesOf))
    .reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a));
  return {
    alert: { ...alert, severity, silenced: present.every((member) => isSilenced(member, alert, silences)) },
    members,
  };
}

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
    (ending === 'expired' && kind === 'rate_limited') ||
    (ending === 'superseded' && OF_WORK_UNDER_WAY.includes(kind));
  return (isAwaited && route.enabled) || CHANNEL_TYPES[route.type as ChannelType].keepsState;
}

/** `announcements` are the alert's deliveries of the type `firing`. A channel gets one, however the alert grows. */
export function errandsFor(incident: Incident, announcements: Delivery[], audience: Audience): Errand[] {
  const { alert } = incident;
  const { routes, now } = audience;
  return routes.flatMap((route): Errand[] => {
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
