// Makes the open alerts follow the conditions. It looks only at how things stand, so a restart changes nothing.
import { randomUUID } from 'node:crypto';
import { compoundKey, groupBy } from '@/lib/base/collections';
import { MINUTE, SECOND } from '@/lib/base/time';
import type { Condition } from '../conditions/condition';
import type { Gathered } from '../conditions/gather';
import type { Kind } from '../rules/catalogue';
import type { RulesOf } from '../rules/in-force';
import { type AlertRow, type Ending, type Incident, isPresent, type Member, OF_WORK_UNDER_WAY } from './alert';

export interface Situation extends Gathered {
  /** Alerts that recovered within `FLAPPING_WITHIN_MS`. */
  recovered: Incident[];
  /** Of the sessions in open alerts. */
  statuses: Map<string | null, string>;
  rulesOf: RulesOf;
  now: number;
}

export const FLAPPING_WITHIN_MS = 30 * MINUTE;
const WELL_FOR_MS = 10 * SECOND;
export const WELL_FOR_WHEN_FLAPPING_MS = 10 * MINUTE;

/** These share a cause only if they begin together. A run that hangs today is news, whatever hung yesterday. */
const ONLY_TOGETHER: Kind[] = ['stuck', 'host_offline'];
const TOGETHER_WITHIN_MS = MINUTE;

const BAD_ENDS = ['interrupted', 'failed', 'lost'];
const AT_WORK = ['running', 'retrying', 'stuck'];

/** Turning into one of these is no recovery. */
const GIVES_WAY_TO: Partial<Record<Kind, Kind[]>> = {
  retrying: ['stuck', 'rate_limited'],
  quota: ['rate_limited'],
  budget: ['budget'],
};

const keyOf = ({ kind, cause }: Pick<Condition, 'kind' | 'cause'>, subject: string): string =>
  compoundKey(kind, cause, subject);

const wellForOf = ({ flapping }: AlertRow): number => (flapping ? WELL_FOR_WHEN_FLAPPING_MS : WELL_FOR_MS);

function memberOf({
  subject,
  sessionId,
  project,
  host,
  sign,
  eventKey = null,
  since,
  until = null,
}: Condition): Member {
  return { subject, sessionId, project, host, sign, eventKey, since, until, leftAt: null };
}

/** Takes the conditions of its members out of `unclaimed`. */
function withMembersUpdated(
  { alert, members }: Incident,
  unclaimed: Map<string, Condition>,
  situation: Situation,
): Incident {
  const { muted, statuses, rulesOf, now } = situation;
  const updated = members.map((member): Member => {
    if (member.leftAt !== null && now - member.leftAt > wellForOf(alert)) return member;
    const key = keyOf(alert, member.subject);
    const condition = unclaimed.get(key);
    unclaimed.delete(key);
    if (condition) return memberOf(condition);
    if (member.leftAt !== null) return member;

    const hasRunOut = member.until !== null && member.until <= now;
    const mutedUntil = alert.kind === 'host_offline' ? undefined : muted.get(member.sessionId ?? '');
    // Nothing is known of a session that cannot be heard, and least of all that it has recovered.
    // Nor has a failed one that is only being tried again.
    const isResumed = alert.kind === 'failed' && AT_WORK.includes(statuses.get(member.sessionId) ?? '');
    const isHeld = (mutedUntil !== undefined || isResumed) && !hasRunOut && rulesOf(member.project)[alert.kind].enabled;
    return isHeld ? { ...member, until: member.until ?? mutedUntil ?? null } : { ...member, leftAt: now };
  });
  return { alert, members: updated };
}

function mayJoin({ alert, members }: Incident, { kind, host }: Condition, now: number): boolean {
  if (!ONLY_TOGETHER.includes(kind)) return true;
  if (now - alert.firedAt <= TOGETHER_WITHIN_MS && alert.acknowledgedAt === null) return true;
  return kind === 'host_offline' && members.some((member) => isPresent(member) && member.host === host);
}

function newIncident({ kind, cause, subject, severity, since }: Condition, { recovered, now }: Situation): Incident {
  const flapping = recovered.some(
    ({ alert, members }) =>
      alert.kind === kind &&
      alert.cause === cause &&
      (kind === 'unhealthy' || members.some((member) => member.subject === subject)),
  );
  const untouched = { silenced: false, acknowledgedAt: null, resolvedAt: null, ending: null };
  return {
    alert: { id: randomUUID(), kind, cause, severity, firedAt: now, since, flapping, ...untouched },
    members: [],
  };
}

function withNewcomers(open: Incident[], newcomers: Condition[], situation: Situation): Incident[] {
  const { now } = situation;
  const incidents = [...open];
  for (const sharing of groupBy(newcomers, (condition) => keyOf(condition, '')).values()) {
    const [first] = sharing as [Condition];
    const ofCause = incidents.filter(({ alert }) => alert.kind === first.kind && alert.cause === first.cause);
    const homes = groupBy(sharing, (condition) => ofCause.findLast((incident) => mayJoin(incident, condition, now)));
    for (const [home, joining] of homes) {
      const { alert, members } = home ?? newIncident(first, situation);
      const subjects = new Set(joining.map(({ subject }) => subject));
      const joined = {
        alert: { ...alert, since: joining.reduce((earliest, { since }) => Math.min(earliest, since), alert.since) },
        members: [...members.filter(({ subject }) => !subjects.has(subject)), ...joining.map(memberOf)],
      };
      incidents[home ? incidents.indexOf(home) : incidents.length] = joined;
    }
  }
  return incidents;
}

function endingOf({ alert, members }: Incident, { conditions, statuses, rulesOf, now }: Situation): Ending | undefined {
  if (members.some(isPresent)) return undefined;
  const leftAt = members.reduce((latest, member) => Math.max(latest, member.leftAt ?? 0), 0);
  const last = members.filter((member) => member.leftAt === leftAt);
  if (last.every(({ project }) => !rulesOf(project)[alert.kind].enabled)) return 'switched_off';
  if (last.every(({ until }) => until !== null && until <= leftAt)) return 'expired';
  if (
    OF_WORK_UNDER_WAY.includes(alert.kind) &&
    last.every(({ sessionId }) => BAD_ENDS.includes(statuses.get(sessionId) ?? ''))
  )
    return 'superseded';
  const places = new Set(last.map(({ subject, project }) => compoundKey(subject, project ?? '')));
  const successors = conditions.filter(({ kind }) => GIVES_WAY_TO[alert.kind]?.includes(kind));
  if (
    successors.some(
      ({ cause, subject, project }) => cause === alert.cause || places.has(compoundKey(subject, project ?? '')),
    )
  )
    return 'superseded';
  return now - leftAt >= wellForOf(alert) ? 'recovered' : undefined;
}

/** The alerts that were open, as they now stand, and any new ones. */
export function advance(open: Incident[], situation: Situation): Incident[] {
  const { conditions, now } = situation;
  const unclaimed = new Map(conditions.map((condition) => [keyOf(condition, condition.subject), condition]));
  const updated = open.map((incident) => withMembersUpdated(incident, unclaimed, situation));
  const newcomers = [...unclaimed.values()].filter(({ dueAt = now, isMuted }) => dueAt <= now && !isMuted);
  return withNewcomers(updated, newcomers, situation).map((incident) => {
    const ending = endingOf(incident, situation);
    return ending ? { ...incident, alert: { ...incident.alert, ending, resolvedAt: now } } : incident;
  });
}
