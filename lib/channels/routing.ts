// Decides which of an alert's members a channel may be told of.
import { type AlertRow, type Incident, isPresent, type Member } from '@/lib/alerts/lifecycle/alert';
import { isSilenced, type Matcher, type RatingContext, severityOf } from '@/lib/alerts/lifecycle/rating';
import { ruleOf } from '@/lib/alerts/rules';
import { rankOf } from '@/lib/alerts/severity';
import { SECOND } from '@/lib/base/time';
import type { ProjectNames } from '@/lib/projects/names';

export interface Route {
  id: string;
  name: string;
  type: string;
  enabled: boolean;
  /** This is null for a channel of the team. */
  personId: string | null;
  /** An empty list of projects or of kinds matches all of them. */
  projects: string[];
  kinds: string[];
  minSeverity: string;
  groupWaitSeconds: number;
  remindAfterSeconds: number;
  escalateAfterSeconds: number;
}

export interface RoutingContext extends RatingContext {
  routes: Route[];
  names: ProjectNames;
}

/** A person's channel is told only of their own sessions, and the team's of nothing that concerns one person alone. */
export const isAudienceOf = ({ personId }: Route, { kind }: AlertRow, member: Member): boolean =>
  personId ? member.personId === personId : !ruleOf(kind).isPersonal?.(member.evidence);

/** Returns the alert's members that are meant for the channel, are in its projects and are not silenced. */
export function membersFor(route: Route, { alert, members }: Incident, silences: Matcher[]): Member[] {
  return members.filter(
    (member) =>
      (route.projects.length === 0 || route.projects.includes(member.project ?? '')) &&
      isAudienceOf(route, alert, member) &&
      !isSilenced(member, alert, silences),
  );
}

/** Returns the members that the channel should know of now. */
export function dueMembersFor(route: Route, incident: Incident, { silences, rulesOf, now }: RatingContext): Member[] {
  const { alert } = incident;
  const isOfKind = route.kinds.length === 0 || route.kinds.includes(alert.kind);
  const isDue =
    alert.unacknowledgedSince !== null &&
    // Another server's clock may be ahead, which must not delay a channel that has no escalation delay.
    Math.max(0, now - alert.unacknowledgedSince) >= route.escalateAfterSeconds * SECOND;
  if (!route.enabled || !isOfKind || !isDue) return [];
  return membersFor(route, incident, silences).filter(
    (member) => isPresent(member) && rankOf(severityOf(member, alert, rulesOf)) >= rankOf(route.minSeverity),
  );
}

/** Returns true if silences cover all that the channel would be told of. */
export function isSilencedFor(route: Route, incident: Incident, silences: Matcher[]): boolean {
  const all = membersFor(route, incident, []);
  const members = all.some(isPresent) ? all.filter(isPresent) : all;
  return members.length > 0 && members.every((member) => isSilenced(member, incident.alert, silences));
}

/**
 * A channel stores the project names that it was given, so that it can follow a project through a merge and a later
 * split.
 */
export const withCurrentProjectNames = (route: Route, { current }: ProjectNames): Route => ({
  ...route,
  projects: route.projects.map(current),
});
