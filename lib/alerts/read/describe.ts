import { distinctValues } from '@/lib/base/collections';
import { formatCount, formatDuration, formatPercent, formatUsd, formatUtc, plural } from '@/lib/base/format';
import { describeFault } from '@/lib/health/finding';
import { describeReason, toolLabel, windowLabel } from '@/lib/sessions/status/describe';
import type { Content } from '@/lib/wire/event';
import type { Sign } from '../conditions/condition';
import type { Member } from '../lifecycle/alert';

const NAMES_SHOWN = 3;

/** A message is read later than it is written, so "in 2 h" alone would not do. */
const atTime = (resetsAt: number | undefined): string => (resetsAt === undefined ? '' : `, at ${formatUtc(resetsAt)}`);

function describeBudget({ period, usd, limitUsd, isRough, forecastUsd }: Extract<Sign, { code: 'budget' }>): string {
  const budget = `the ${period === 'day' ? 'daily' : 'monthly'} budget of ${formatUsd(limitUsd)}`;
  const spent = `${isRough ? 'about ' : ''}${formatUsd(usd)}`;
  return forecastUsd === undefined
    ? `${Math.floor((usd * 100) / limitUsd)}% of ${budget} is used: ${spent}`
    : `At this pace the month ends at about $${formatCount(forecastUsd)}, against ${budget}; ${spent} is spent`;
}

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
    case 'spent':
      return `The session has spent ${formatUsd(sign.usd)}; its limit is ${formatUsd(sign.limitUsd)}`;
    case 'burning':
      return `The session is spending about $${sign.usd} an hour; its limit is ${formatUsd(sign.limitUsd)}`;
    case 'budget':
      return describeBudget(sign);
    case 'cache_drop': {
      const suspects = sign.newVersions.length > 0 ? `; CLI version ${sign.newVersions.join(' and ')} is new here` : '';
      return `The cache hit rate fell to ${formatPercent(sign.rate)} from the usual ${formatPercent(sign.usual)}${suspects}`;
    }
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
