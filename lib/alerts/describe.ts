import { plural } from '@/lib/base/format';
import type { Content } from '@/lib/wire/event';
import type { Member } from './lifecycle/alert';
import { type Kind, ruleOf } from './rules';

const NAMES_SHOWN = 3;

/** A member that has left the alert is described as it was at that time. */
export function describeMember(kind: Kind, { evidence, since, leftAt }: Member, now: number, detail?: Content): string {
  return ruleOf(kind).describe(evidence, { since, now: leftAt ?? now, detail });
}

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
