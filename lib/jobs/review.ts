import type { jobs } from '@/db/schema/jobs';
import { MINUTE, SECOND } from '@/lib/base/time';
import type { ServerTime } from '@/lib/hosts/presence';
import { type JobProblem, NEXT_CI_STEP_MS, problemsOf } from './problems';
import { dueTimeOf } from './schedule';
import type { Execution } from './store/read-executions';

export type Job = typeof jobs.$inferSelect;

export type JobReview = Pick<Job, 'expectedFrom' | 'dueAt' | 'missed' | 'problems' | 'reviewAt'>;

/** Nothing announces that a running execution has been lost, so it is looked at again this often. */
const WHILE_RUNNING_MS = MINUTE;

/** Returns when a CI attempt that has succeeded so far counts as over, if that is still to come. */
function settlesAt({ status, ciUrl, endedAt }: Execution, now: number): number | undefined {
  const at = (endedAt ?? 0) + NEXT_CI_STEP_MS;
  return ciUrl !== null && status === 'succeeded' && at > now ? at : undefined;
}

/** An execution can look ended and then go on: between the steps of a CI attempt, or if it was lost before a restart. */
function isUndecided(execution: Execution, { now, listeningSince }: ServerTime): boolean {
  const { status, ciUrl, hasEndedCommand, heardAt } = execution;
  if (status !== 'running') return settlesAt(execution, now) !== undefined;
  return (ciUrl !== null && hasEndedCommand) || heardAt < listeningSince;
}

/** The problems stay while the latest execution is undecided, so that an alert does not resolve and fire again. */
function currentProblems(job: Job, history: Execution[], time: ServerTime): JobProblem[] {
  const [latest] = history;
  if (!latest || !isUndecided(latest, time)) return problemsOf(history, job.expect);
  // A later step may still produce the output.
  return (job.problems ?? []).filter(({ code, executionId }) => code !== 'no_output' || executionId !== latest.id);
}

/** Works out when a job is next due, and what is wrong with it. `history` is newest first. */
export function reviewJob(job: Job, history: Execution[], time: ServerTime): JobReview {
  const { now, listeningSince } = time;
  const { expectedFrom } = job;
  if (job.paused) return { expectedFrom, dueAt: null, missed: false, problems: null, reviewAt: null };

  const dueAt = dueTimeOf(job, expectedFrom ?? 0, history[0]?.startedAt);
  const lateAt = dueAt === null ? Infinity : dueAt + job.graceSeconds * SECOND;
  const missed = now >= lateAt;
  const wasMissed = job.missed && job.dueAt === dueAt;
  // The job may have run while the server was away, and left its report in a spool or on a CI machine that is gone.
  if (missed && !wasMissed && dueAt !== null && dueAt < listeningSince)
    return reviewJob({ ...job, expectedFrom: listeningSince }, history, time);

  const problems = currentProblems(job, history, time);
  const reviewAt = Math.min(
    missed ? Infinity : lateAt,
    history.some(({ status }) => status === 'running') ? now + WHILE_RUNNING_MS : Infinity,
    (history[0] && settlesAt(history[0], now)) ?? Infinity,
  );
  return {
    expectedFrom,
    dueAt,
    missed,
    problems: problems.length > 0 ? problems : null,
    reviewAt: Number.isFinite(reviewAt) ? reviewAt : null,
  };
}
