import type { RulesOf } from '../config';
import { rankOf, type Severity } from '../severity';
import { type AlertRow, type Incident, isPresent, type Member } from './alert';

/** What a silence covers. A null field matches anything. */
export interface Matcher {
  project: string | null;
  host: string | null;
  kind: string | null;
}

export function isSilenced(member: Member, { kind }: AlertRow, silences: Matcher[]): boolean {
  return silences.some(
    (silence) =>
      (silence.kind ?? kind) === kind &&
      (silence.project ?? member.project) === member.project &&
      (silence.host ?? member.host) === member.host,
  );
}

export const severityOf = (member: Member, { kind }: AlertRow, rulesOf: RulesOf): Severity =>
  rulesOf(member.project)[kind].severity;

/** An alert is as severe as its worst member, and is silenced only if all of its members are. */
export function rated({ alert, members }: Incident, silences: Matcher[], rulesOf: RulesOf): Incident {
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
