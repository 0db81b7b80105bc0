import type { jobs } from '@/db/schema/jobs';
import { MINUTE, SECOND } from '@/lib/base/time';
import type { ServerTime } from '@/lib/hosts/presence';
import { problemsOf } from './problems';
import { dueTimeOf } from './schedule';
import type { Execution } from './store/read-executions';

export type Job = typeof jobs.$inferSelect;

export type JobReview = Pick<Job, 'expectedFrom' | 'dueAt' | 'missed' | 'problems' | 'reviewAt'>;

/** Nothing announces that a running execution has been lost, so it is looked at again this often. */
const WHILE_RUNNING_MS = MINUTE;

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

  const problems = problemsOf(history, job.expect);
  const reviewAt = Math.min(
    missed ? Infinity : lateAt,
    history.some(({ status }) => status === 'running') ? now + WHILE_RUNNING_MS : Infinity,
  );
  return {
    expectedFrom,
    dueAt,
    missed,
    problems: problems.length > 0 ? problems : null,
    reviewAt: Number.isFinite(reviewAt) ? reviewAt : null,
  };
}
