import type { RulesOf } from '../config';
import { ruleOf } from '../rules';
import { rankOf, type Severity, worstOf } from '../severity';
import { type AlertRow, type Incident, isPresent, type Member } from './alert';

/** What a silence covers. A null field matches anything. */
export interface Matcher {
  project: string | null;
  host: string | null;
  job?: string | null;
  kind: string | null;
}

export function isSilenced(member: Member, { kind }: AlertRow, silences: Matcher[]): boolean {
  return silences.some(
    (silence) =>
      ((silence.kind ?? kind) === kind || silence.kind === ruleOf(kind).resultsFrom?.(member.evidence)) &&
      (silence.project ?? member.project) === member.project &&
      (silence.host ?? member.host) === member.host &&
      (silence.job ?? member.job) === member.job,
  );
}

export const severityOf = (member: Member, { kind }: AlertRow, rulesOf: RulesOf): Severity =>
  rulesOf(member.project)[kind].severity;

export interface RatingContext {
  silences: Matcher[];
  rulesOf: RulesOf;
  now: number;
}

/** An acknowledged alert keeps the severity that the person saw, and fires again if it becomes worse than that. */
function withSeverity(alert: AlertRow, severity: Severity): AlertRow {
  if (rankOf(severity) > rankOf(alert.severity)) return { ...alert, severity, acknowledgedAt: null };
  return alert.acknowledgedAt === null ? { ...alert, severity } : alert;
}

/** An alert is as severe as its worst member, and is silenced only if all of its members are. */
export function rated(incident: Incident, { silences, rulesOf, now }: RatingContext): Incident {
  const { members } = incident;
  const present = members.filter(isPresent);
  if (present.length === 0) return incident;
  const alert = withSeverity(
    incident.alert,
    worstOf(present.map((member) => severityOf(member, incident.alert, rulesOf))),
  );
  const silenced = present.every((member) => isSilenced(member, alert, silences));
  const unacknowledgedSince = silenced || alert.acknowledgedAt !== null ? null : (alert.unacknowledgedSince ?? now);
  return { alert: { ...alert, silenced, unacknowledgedSince }, members };
}
