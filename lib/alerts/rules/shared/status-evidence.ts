// Several rules fire on a session's status, and use its reason as their evidence.
import { formatUtc } from '@/lib/base/format';
import { describeReason } from '@/lib/sessions/status/describe';
import { endingOf } from '@/lib/sessions/status/endings';
import type { Reason } from '@/lib/sessions/status/reason';
import type { DescribeInput } from '../../rule';
import type { ApiError } from './api-error';

export interface StatusEvidence {
  code: 'status';
  reason: Reason;
}

export const statusEvidence = (reason: Reason): StatusEvidence => ({ code: 'status', reason });

/** A message may be read long after it is sent, so "in 2 h" alone is not enough. */
export const atTime = (resetsAt: number | undefined): string =>
  resetsAt === undefined ? '' : `, at ${formatUtc(resetsAt)}`;

export function describeStatus({ reason }: StatusEvidence, { now, detail }: DescribeInput): string {
  return describeReason(reason, now, detail) + (reason.code === 'usage_limit' ? atTime(reason.resetsAt) : '');
}

function adviseOnApiError({ error, httpStatus }: ApiError): string {
  if (error === 'billing_error') return 'Add credit to the account, or move the job to another key.';
  if (httpStatus === 401 || error === 'authentication_failed' || error === 'oauth_org_not_allowed') {
    return 'Renew the API key or the sign-in on the host. Retries will not fix it.';
  }
  if (httpStatus === 429) return 'Run fewer sessions at once, or ask for a higher rate limit.';
  if (httpStatus === undefined)
    return 'Check that the host can reach the API, through its proxy or gateway if it has one.';
  return httpStatus >= 500
    ? 'Check the provider’s status page. `--fallback-model` lets a run go on with another model.'
    : 'Read the error in the session: the same request will fail again.';
}

function adviseOnEnding(name: string): string {
  const ending = endingOf(name);
  const advice = ending && 'advice' in ending ? ending.advice : 'read the session’s last events for the cause';
  return `${advice.charAt(0).toUpperCase()}${advice.slice(1)}.`;
}

export function adviseOnStatus({ reason }: StatusEvidence): string {
  switch (reason.code) {
    case 'retry':
    case 'api_error':
      return adviseOnApiError(reason);
    case 'usage_limit':
      return 'Hold this account’s jobs until the reset, or move them to an API key or to extra usage.';
    case 'silent':
      return reason.who === 'start'
        ? 'Check that the command’s stdin is closed, and that no MCP server or hook holds up the start.'
        : 'Check that the host can reach the API. If it can, stop the run and resume it.';
    case 'tool_overdue':
      return 'See whether the call waits for input or the network. If it is only slow, give it a longer timeout.';
    case 'hook_overdue':
      return 'Run the hook’s command by hand on the host, and give it a shorter `timeout` in the CLI’s settings.';
    case 'ending':
      return adviseOnEnding(reason.name);
    case 'max_turns':
    case 'max_budget':
      return 'See where the turns went, then resume the session or narrow the task.';
    case 'denied':
      return 'Grant the tool with `--allowedTools`, or change the task so that it is not needed.';
    case 'no_turn':
      return 'Run the same command by hand on the host, and read its stderr.';
    case 'wake_up_missed':
    case 'cut_short':
    case 'abandoned':
      return 'Look on the host for a job timeout, a lack of memory or a restart, then resume the session.';
    case 'unheard':
      return 'If the host is up, run `runvigil flush` there: the run’s end may be waiting in its spool.';
    default:
      return 'Read the session’s last events for the cause.';
  }
}
