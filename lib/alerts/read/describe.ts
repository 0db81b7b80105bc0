import { formatDuration, formatPercent, formatUtc, plural } from '@/lib/format';
import { distinctValues } from '@/lib/group';
import { describeFault } from '@/lib/health/finding';
import { describeReason, toolLabel, windowLabel } from '@/lib/sessions/status/describe';
import type { Content } from '@/lib/wire/event';
import type { Sign } from '../conditions/condition';
import type { Member } from '../lifecycle/alert';

const NAMES_SHOWN = 3;

/** A message is read later than it is written, so "in 2 h" alone would not do. */
const atTime = (resetsAt: number | undefined): string => (resetsAt === undefined ? '' : `, at ${formatUtc(resetsAt)}`);

/** `detail` is the content of the member's event, where the reader may see it. */
export function describeMember({ sign, since, leftAt }: Member, current: number, detail?: Content): string {
  const now = leftAt ?? current;
  switch (sign.code) {
    case 'status': {
      const { reason } = sign;
      return describeReason(reason, now, detail) + (reason.code === 'usage_limit' ? atTime(reason.resetsAt) : '');
    }
    case 'loop':
      return `${toolLabel(sign, detail)} has failed ${sign.count} times in a row with the same input`;
    case 'denied':
      return `A turn ended as a success although permission was denied for ${sign.tools.join(', ')}`;
    case 'quota': {
      const reset = sign.resetsAt === undefined ? '' : `; it resets in ${formatDuration(sign.resetsAt - now)}`;
      return `${formatPercent(sign.utilization)} of the ${windowLabel(sign.window)} is used${reset}${atTime(sign.resetsAt)}`;
    }
    case 'fault':
      return describeFault(sign.fault);
    case 'offline':
      return `The host has not been heard for ${formatDuration(now - since)}`;
  }
}

/** Only faults differ enough between the members of one alert to be told one by one. */
export function otherFaults(lead: Sign, members: Member[]): string {
  if (lead.code !== 'fault') return '';
  const all = distinctValues(
    members.map(({ sign }) => (sign.code === 'fault' ? describeFault(sign.fault) : undefined)),
  );
  const [next, ...rest] = all.filter((sentence) => sentence !== describeFault(lead.fault));
  if (next === undefined) return '';
  return rest.length > 0 ? `. ${next}, and ${rest.length} more` : `. ${next}`;
}

function named(names: string[], noun: string): string {
  return names.length > NAMES_SHOWN ? plural(names.length, noun) : names.join(', ');
}

export function describePlace(sessionCount: number, projects: string[], hosts: string[]): string {
  const inProjects = named(projects, 'project');
  const what = sessionCount > 1 ? `${plural(sessionCount, 'session')} in ${inProjects}` : inProjects;
  return [what, named(hosts, 'host')].filter(Boolean).join(' on ');
}
