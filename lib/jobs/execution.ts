// Derives an execution's status from how its commands and its sessions ended.
import { formatUtc } from '@/lib/base/format';
import { PROCESS_LOST_AFTER_MS, type ServerTime } from '@/lib/hosts/presence';

export const EXECUTION_STATUSES = ['running', 'succeeded', 'interrupted', 'failed', 'lost'] as const;

export type ExecutionStatus = (typeof EXECUTION_STATUSES)[number];

/** Why an execution did not succeed. It is stored in alerts, so it holds no content. */
export type ExecutionReason =
  | { code: 'stopped'; by: string }
  | { code: 'exit'; exitCode: number }
  | { code: 'signal'; signal: string }
  | { code: 'unheard'; since: number }
  | { code: 'session' };

/** One source of an execution. A CI attempt has one for each step that Runvigil wraps. */
export interface CommandFacts {
  ended: boolean;
  heardAt: number;
  /** For a command that has ended, this is when it did. */
  currentAt: number;
  exitCode: number | null;
  signal: string | null;
  stoppedBy: string | null;
}

export interface ExecutionOutcome {
  status: ExecutionStatus;
  reason?: ExecutionReason;
  /** It is null while the execution is running. */
  endedAt: number | null;
}

type Ending = Omit<ExecutionOutcome, 'endedAt'>;

function badEndOf({ ended, heardAt, exitCode, signal, stoppedBy }: CommandFacts): Ending | undefined {
  if (!ended) return { status: 'lost', reason: { code: 'unheard', since: heardAt } };
  if (stoppedBy)
    return { status: stoppedBy === 'stop' ? 'interrupted' : 'failed', reason: { code: 'stopped', by: stoppedBy } };
  if (signal) return { status: signal === 'SIGINT' ? 'interrupted' : 'failed', reason: { code: 'signal', signal } };
  return exitCode ? { status: 'failed', reason: { code: 'exit', exitCode } } : undefined;
}

/** If every command exited with 0, the last run decides, because an earlier one that failed may have been retried. */
export function outcomeOfExecution(
  commands: CommandFacts[],
  lastRunStatus: string | undefined,
  { now, listeningSince }: ServerTime,
): ExecutionOutcome {
  const isRunning = ({ ended, heardAt }: CommandFacts): boolean =>
    !ended && now < Math.max(heardAt, listeningSince) + PROCESS_LOST_AFTER_MS;
  if (commands.some(isRunning)) return { status: 'running', endedAt: null };
  const endedAt = Math.max(...commands.map(({ currentAt }) => currentAt));
  const badEnd = commands.map(badEndOf).find(Boolean);
  if (badEnd) return { ...badEnd, endedAt };
  return lastRunStatus === 'failed' || lastRunStatus === 'lost' || lastRunStatus === 'interrupted'
    ? { status: lastRunStatus, reason: { code: 'session' }, endedAt }
    : { status: 'succeeded', endedAt };
}

export const hasFailed = ({ status }: { status: string }): boolean => status === 'failed' || status === 'lost';

const STOPS: Record<string, string> = {
  stop: 'It was stopped from the dashboard',
  budget: 'It was not started, because the project’s budget is used up',
};

export function describeExecutionReason(reason: ExecutionReason): string {
  switch (reason.code) {
    case 'stopped':
      return STOPS[reason.by] ?? `It was stopped by \`--${reason.by.replaceAll('_', '-')}\``;
    case 'exit':
      return `Its command exited with status ${reason.exitCode}`;
    case 'signal':
      return `Its command was ended by ${reason.signal}`;
    case 'unheard':
      return `Its agent has not been heard since ${formatUtc(reason.since)}`;
    case 'session':
      return 'Its last session did not succeed';
  }
}
