import { groupBy } from '@/lib/base/collections';
import { SECOND } from '@/lib/base/time';
import type { OpenCall, Work } from '../fold/work';
import type { Reason } from './reason';

/** The thresholds of the `stuck` alert rule, which also decide the status. */
export interface Limits {
  modelSilenceSeconds: number;
  subagentSilenceSeconds: number;
  bashTimeoutSeconds: number;
  graceSeconds: number;
  mcpCallSeconds: number;
  otherCallSeconds: number;
}

export interface Deadline {
  at: number;
  reason: Reason;
  detailKey?: string;
}

const delegates = (call: OpenCall): boolean => call.delegates;

function limitOf({ name, timeoutMs }: OpenCall, limits: Limits): number {
  // An MCP tool's `timeout` argument is ignored, because its meaning and unit are unknown.
  if (name.startsWith('mcp__')) return limits.mcpCallSeconds * SECOND;
  const timeout = timeoutMs ?? (name === 'Bash' ? limits.bashTimeoutSeconds * SECOND : undefined);
  return timeout === undefined ? limits.otherCallSeconds * SECOND : timeout + limits.graceSeconds * SECOND;
}

function callDeadline(call: OpenCall, limits: Limits): Deadline {
  const limitMs = Math.round(limitOf(call, limits));
  return {
    at: call.waitingSince + limitMs,
    reason: { code: 'tool_overdue', tool: call.name, callId: call.id, since: call.openedAt, limitMs },
    detailKey: call.key,
  };
}

function silenceDeadline(work: Work, progressAt: number, limits: Limits): Deadline {
  const who = work.calls.some(delegates) || work.tasks.length > 0 ? 'subagent' : 'model';
  const allowed = who === 'subagent' ? limits.subagentSilenceSeconds : limits.modelSilenceSeconds;
  const limitMs = Math.round(allowed * SECOND) + (work.retry?.delayMs ?? 0);
  return {
    at: progressAt + limitMs,
    reason: { code: 'silent', who: work.turnOpen || work.outcome ? who : 'start', since: progressAt, limitMs },
  };
}

const byTime = (a: Deadline, b: Deadline): number => a.at - b.at;

/**
 * Returns when the work counts as stuck. The stream does not show which of a lane's calls is running and which is
 * queued, so a lane is late only when all of them are. A call that runs a subagent has no limit, but the subagent's
 * silence has.
 */
export function deadlineOf(work: Work, progressAt: number, limits: Limits): Deadline {
  const lanes = [...groupBy(work.calls, (call) => call.lane).values()].filter((calls) => !calls.some(delegates));
  const latestOfEach = lanes.flatMap((calls) =>
    calls
      .map((call) => callDeadline(call, limits))
      .sort(byTime)
      .slice(-1),
  );
  const deadline = latestOfEach.sort(byTime)[0] ?? silenceDeadline(work, progressAt, limits);
  // Neither the tool nor the model can go on until an open hook has finished.
  const [hook] = work.hooks ?? [];
  return hook ? { at: deadline.at, reason: { code: 'hook_overdue', hook: hook.name, since: hook.since } } : deadline;
}
