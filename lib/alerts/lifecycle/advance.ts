// Opens, updates and resolves alerts to match the current conditions. It keeps no state, so a restart changes nothing.
import { randomUUID } from 'node:crypto';
import { compoundKey, groupBy } from '@/lib/base/collections';
import { MINUTE, SECOND } from '@/lib/base/time';
import type { ActiveCondition, Gathered } from '../conditions/gather';
import type { RulesOf } from '../config';
import { lifecycleOf } from '../rules';
import { type AlertRow, type Ending, type Incident, isPresent, type Member } from './alert';

export interface Situation extends Gathered {
  /** Alerts that recovered within `FLAPPING_WITHIN_MS`. */
  recovered: Incident[];
  /** The status of each session that is in an open alert. */
  statuses: Map<string | null, string>;
  rulesOf: RulesOf;
  now: number;
}

export const FLAPPING_WITHIN_MS = 30 * MINUTE;

/** An alert resolves once its conditions have been gone for this long. */
const RECOVERY_MS = 10 * SECOND;
export const FLAPPING_RECOVERY_MS = 10 * MINUTE;

const GROUP_AT_START_MS = MINUTE;

const BAD_ENDS = ['interrupted', 'failed', 'lost'];
const AT_WORK = ['running', 'retrying', 'waiting', 'stuck'];

const keyOf = ({ kind, cause }: Pick<ActiveCondition, 'kind' | 'cause'>, subject: string): string =>
  compoundKey(kind, cause, subject);

function recoveryMsOf({ kind, flapping }: AlertRow): number {
  if (lifecycleOf(kind).resolvesAtOnce) return 0;
  return flapping ? FLAPPING_RECOVERY_MS : RECOVERY_MS;
}

function memberOf({
  subject,
  sessionId,
  project,
  host,
  job = null,
  pid = null,
  personId = null,
  evidence,
  eventKey = null,
  since,
  until = null,
}: ActiveCondition): Member {
  return { subject, sessionId, project, host, job, pid, personId, evidence, eventKey, since, until, leftAt: null };
}

/** Updates each member from its condition, and removes that condition from `unmatched`. */
function withMembersUpdated(
  { alert, members }: Incident,
  unmatched: Map<string, ActiveCondition>,
  situation: Situation,
): Incident {
  const { muted, statuses, rulesOf, now } = situation;
  const updated = members.map((member): Member => {
    if (member.leftAt !== null && now - member.leftAt > recoveryMsOf(alert)) return member;
    const key = keyOf(alert, member.subject);
    const condition = unmatched.get(key);
    unmatched.delete(key);
    if (condition) return memberOf(condition);
    if (member.leftAt !== null) return member;

    const hasExpired = member.until !== null && member.until <= now;
    const mutedUntil = alert.kind === 'host_offline' ? undefined : muted.get(member.sessionId ?? '');
    // A silent session may not have recovered, and neither has a failed one that is only being tried again.
    const isResumed =
      lifecycleOf(alert.kind).staysWhileResumed && AT_WORK.includes(statuses.get(member.sessionId) ?? '');
    const isHeld =
      (mutedUntil !== undefined || isResumed) && !hasExpired && rulesOf(member.project)[alert.kind].enabled;
    return isHeld ? { ...member, until: member.until ?? mutedUntil ?? null } : { ...member, leftAt: now };
  });
  return { alert, members: updated };
}

const hasProjectOf = ({ members }: Incident, { project }: ActiveCondition): boolean =>
  members.some((member) => member.project === project);

/**
 * An acknowledgement covers only the projects that the person saw. Another project gets a new alert, because PagerDuty
 * notifies nobody of a change to an incident that is acknowledged there.
 */
function mayJoin(incident: Incident, condition: ActiveCondition, now: number): boolean {
  const { alert, members } = incident;
  const { kind, host } = condition;
  if (!lifecycleOf(kind).groupsOnlyAtStart) return alert.acknowledgedAt === null || hasProjectOf(incident, condition);
  if (now - alert.firedAt <= GROUP_AT_START_MS && alert.acknowledgedAt === null) return true;
  return kind === 'host_offline' && members.some((member) => isPresent(member) && member.host === host);
}

function incidentToJoin(ofCause: Incident[], condition: ActiveCondition, now: number): Incident | undefined {
  const joinable = ofCause.filter((incident) => mayJoin(incident, condition, now));
  return joinable.findLast((incident) => hasProjectOf(incident, condition)) ?? joinable.at(-1);
}

function newIncident(
  { kind, cause, subject, severity, since }: ActiveCondition,
  { recovered, now }: Situation,
): Incident {
  const flapping = recovered.some(
    ({ alert, members }) =>
      alert.kind === kind &&
      alert.cause === cause &&
      (lifecycleOf(kind).flapsByCause || members.some((member) => member.subject === subject)),
  );
  const untouched = {
    silenced: false,
    acknowledgedAt: null,
    unacknowledgedSince: now,
    clearsAt: null,
    resolvedAt: null,
    ending: null,
  };
  return {
    alert: { id: randomUUID(), kind, cause, severity, firedAt: now, since, flapping, ...untouched },
    members: [],
  };
}

function withNewMembers(open: Incident[], fresh: ActiveCondition[], situation: Situation): Incident[] {
  const { now } = situation;
  const incidents = [...open];
  for (const sharing of groupBy(fresh, (condition) => keyOf(condition, '')).values()) {
    const [first] = sharing as [ActiveCondition];
    const ofCause = incidents.filter(({ alert }) => alert.kind === first.kind && alert.cause === first.cause);
    const targets = groupBy(sharing, (condition) => incidentToJoin(ofCause, condition, now));
    for (const [target, joining] of targets) {
      const { alert, members } = target ?? newIncident(first, situation);
      const subjects = new Set(joining.map(({ subject }) => subject));
      const joined = {
        alert: { ...alert, since: joining.reduce((earliest, { since }) => Math.min(earliest, since), alert.since) },
        members: [...members.filter(({ subject }) => !subjects.has(subject)), ...joining.map(memberOf)],
      };
      incidents[target ? incidents.indexOf(target) : incidents.length] = joined;
    }
  }
  return incidents;
}

const lastLeftAt = (members: Member[]): number =>
  members.reduce((latest, member) => Math.max(latest, member.leftAt ?? 0), 0);

function endingOf({ alert, members }: Incident, { conditions, statuses, rulesOf, now }: Situation): Ending | undefined {
  if (members.some(isPresent)) return undefined;
  const { endsWithRun, supersededBy } = lifecycleOf(alert.kind);
  const leftAt = lastLeftAt(members);
  const last = members.filter((member) => member.leftAt === leftAt);
  if (last.every(({ project }) => !rulesOf(project)[alert.kind].enabled)) return 'switched_off';
  if (last.every(({ until }) => until !== null && until <= leftAt)) return 'expired';
  if (endsWithRun && last.every(({ sessionId }) => BAD_ENDS.includes(statuses.get(sessionId) ?? '')))
    return 'superseded';
  const places = new Set(last.map(({ subject, project }) => compoundKey(subject, project ?? '')));
  const successors = conditions.filter(({ kind }) => supersededBy?.includes(kind));
  if (
    successors.some(
      ({ cause, subject, project }) => cause === alert.cause || places.has(compoundKey(subject, project ?? '')),
    )
  )
    return 'superseded';
  return now - leftAt >= recoveryMsOf(alert) ? 'recovered' : undefined;
}

/** Returns the alerts that were open, brought up to date, followed by any new ones. */
export function advance(open: Incident[], situation: Situation): Incident[] {
  const { conditions, now } = situation;
  const unmatched = new Map(conditions.map((condition) => [keyOf(condition, condition.subject), condition]));
  const updated = open.map((incident) => withMembersUpdated(incident, unmatched, situation));
  const fresh = [...unmatched.values()].filter(({ dueAt = now, isMuted }) => dueAt <= now && !isMuted);
  return withNewMembers(updated, fresh, situation).map((incident) => {
    const { alert, members } = incident;
    const ending = endingOf(incident, situation);
    const clearsAt = ending || members.some(isPresent) ? null : lastLeftAt(members) + recoveryMsOf(alert);
    return { members, alert: { ...alert, clearsAt, ...(ending && { ending, resolvedAt: now }) } };
  });
}
