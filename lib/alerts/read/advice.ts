import type { FindingCode } from '@/lib/health/finding';
import type { Reason } from '@/lib/sessions/status/reason';
import type { Sign } from '../conditions/condition';

function forApi({ error, httpStatus }: { error?: string; httpStatus?: number }): string {
  if (error === 'billing_error') return 'Add credit to the account, or move the job to another key.';
  if (httpStatus === 401 || error === 'authentication_failed' || error === 'oauth_org_not_allowed') {
    return 'Renew the API key or the sign-in on the host. Retries will not mend it.';
  }
  if (httpStatus === 429) return 'Run fewer sessions at once, or ask for a higher rate limit.';
  if (httpStatus === undefined)
    return 'Check that the host can reach the API, through its proxy or gateway if it has one.';
  return httpStatus >= 500
    ? 'Check the provider’s status page. `--fallback-model` lets a run go on with another model.'
    : 'Read the error in the session: the same request will fail again.';
}

function forReason(reason: Reason): string {
  switch (reason.code) {
    case 'retry':
    case 'api_error':
      return forApi(reason);
    case 'usage_limit':
      return 'Hold this account’s jobs until the reset, or move them to an API key or to extra usage.';
    case 'silent':
      return reason.who === 'start'
        ? 'Check that the command’s stdin is closed, and that no MCP server or hook holds up the start.'
        : 'Check that the host can reach the API. If it can, stop the run and resume it.';
    case 'tool_overdue':
      return 'See whether the call waits for input or the network. If it is only slow, give it a longer timeout.';
    case 'max_turns':
    case 'max_budget':
      return 'See where the turns went, then resume the session or narrow the task.';
    case 'denied':
      return 'Grant the tool with `--allowedTools`, or change the task so that it is not needed.';
    case 'no_turn':
      return 'Run the same command by hand on the host, and read its stderr.';
    case 'cut_short':
    case 'abandoned':
      return 'Look on the host for a job timeout, a lack of memory or a restart, then resume the session.';
    case 'unheard':
      return 'If the host is up, run `runvigil flush` there: the run’s end may be waiting in its spool.';
    default:
      return 'Read the session’s last events for the cause.';
  }
}

function forFault(code: FindingCode): string {
  if (code === 'plugin_failed') return 'Run `claude plugin list` on the host, and install the plugin again.';
  if (code.startsWith('server_'))
    return 'Run `claude mcp list` in the project on that host, and check the server’s command, address and sign-in.';
  if (code === 'tool_gone')
    return 'Compare the job’s flags and settings with an earlier run. A deliberate change soon becomes the usual.';
  return 'Change the job’s flags or settings, or the policy.';
}

/** What to try first. */
export function adviceFor(sign: Sign): string {
  switch (sign.code) {
    case 'status':
      return forReason(sign.reason);
    case 'loop':
      return 'Read the call’s error. Every further try is paid for, so stop the run if it cannot get past it.';
    case 'denied':
      return 'Check that the work was done. If it needs the tool, grant it with `--allowedTools`.';
    case 'quota':
      return 'Put off the jobs that can wait until the reset.';
    case 'fault':
      return forFault(sign.fault.code);
    case 'spent':
    case 'burning':
      return 'Look at its context by step, and stop it if it is going nowhere. `--max-budget-usd` caps a run.';
    case 'budget':
      return 'See where the money went on the project’s page, then cut back or raise the budget.';
    case 'cache_drop':
      return 'Look for what now changes early in the prompt: a new CLI version, model, tool list or system prompt.';
    case 'offline':
      return 'Check that the machine is up and its agent is running. `runvigil doctor` there tests the way to the server.';
  }
}
