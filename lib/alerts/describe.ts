import { plural } from '@/lib/base/format';
import type { Content } from '@/lib/wire/event';
import type { Member } from './lifecycle/alert';
import { type Kind, ruleOf } from './rules';

const NAMES_SHOWN = 3;

/** An alert whose stored evidence cannot be read must still be listed and sent, and must not hold up the others. */
function orElse(fallback: string, describe: () => string): string {
  try {
    return describe();
  } catch {
    return fallback;
  }
}

/** A member that has left the alert is described as it was at that time. */
export function describeMember(kind: Kind, { evidence, since, leftAt }: Member, now: number, detail?: Content): string {
  return orElse('The details of this alert cannot be read', () =>
    ruleOf(kind).describe(evidence, { since, now: leftAt ?? now, detail }),
  );
}

export function describeOthers(kind: Kind, main: Member, members: Member[]): string {
  return orElse(
    '',
    () =>
      ruleOf(kind).describeOthers?.(
        main.evidence,
        members.map(({ evidence }) => evidence),
      ) ?? '',
  );
}

export const adviceFor = (kind: Kind, { evidence }: Member): string =>
  orElse('Open the alert’s sessions to see what is wrong.', () => ruleOf(kind).advise(evidence));

function named(names: string[], noun: string): string {
  return names.length > NAMES_SHOWN ? plural(names.length, noun) : names.join(', ');
}

/** An alert with no project and no host is about the server itself. */
export function describePlace(sessionCount: number, projects: string[], hosts: string[], pid: number | null): string {
  const inProjects = named(projects, 'project');
  const what = sessionCount > 1 ? `${plural(sessionCount, 'session')} in ${inProjects}` : inProjects;
  const place = [what, named(hosts, 'host')].filter(Boolean).join(' on ') || 'Runvigil';
  return pid === null ? place : `${place}, pid ${pid}`;
}

/** Names the job, if all of an alert's members belong to one. */
export function describeJob(members: Member[]): string {
  const job = members[0]?.job;
  return job && members.every((member) => member.job === job) ? `, job ${job}` : '';
}
