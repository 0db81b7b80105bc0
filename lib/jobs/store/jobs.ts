import { and, eq, isNotNull, type SQL } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { executions, jobs } from '@/db/schema/jobs';
import { retryingTransaction } from '@/db/transaction';
import { AppError } from '@/lib/base/errors';
import type { ServerTime } from '@/lib/hosts/presence';
import { projectNamesOf } from '@/lib/projects/names';
import { loadSettings } from '@/lib/settings/store';
import type { JobProblem } from '../problems';
import type { Job } from '../review';
import type { JobSettings } from '../settings';
import type { JobKey } from './read-executions';
import { reviewJobs } from './review';

export const isJob = ({ project, name }: JobKey): SQL | undefined =>
  and(eq(jobs.project, project), eq(jobs.name, name));

export const isExecutionOf = ({ project, name }: JobKey): SQL | undefined =>
  and(eq(executions.project, project), eq(executions.job, name));

export const noSuchJob = (): AppError => new AppError('not_found', 'The project has no job of this name.');

/** A job can also be addressed by a former name of its project. */
export async function jobKeyOf(db: Db, project: string, name: string): Promise<JobKey> {
  return { project: projectNamesOf(await loadSettings(db)).current(project), name };
}

/** Saving the same schedule again must not postpone the job, because a script may do so on every deployment. */
function restartsSchedule(before: Job, after: Job): boolean {
  const hasNewZone = after.cron !== null && before.timeZone !== after.timeZone;
  return hasNewZone || (['cron', 'everySeconds', 'paused'] as const).some((field) => before[field] !== after[field]);
}

async function change(tx: Db, key: JobKey, settings: Partial<JobSettings>, time: ServerTime): Promise<void> {
  const [before] = await tx.select().from(jobs).where(isJob(key)).for('no key update');
  if (!before) throw noSuchJob();
  const after = { ...before, ...settings, paused: settings.paused ?? before.paused };
  const job = restartsSchedule(before, after) ? { ...after, expectedFrom: time.now } : after;
  await tx.update(jobs).set(job).where(isJob(key));
  await reviewJobs(tx, [job], time);
}

/** Creates the job, or replaces its settings. */
export function saveJob(db: Db, key: JobKey, settings: JobSettings, time: ServerTime): Promise<void> {
  return retryingTransaction(db, async (tx) => {
    await insertRows(tx, jobs, [key], { on: ['project', 'name'] });
    await change(tx, key, settings, time);
  });
}

export const setPaused = (db: Db, key: JobKey, paused: boolean, time: ServerTime): Promise<void> =>
  retryingTransaction(db, (tx) => change(tx, key, { paused }, time));

/** Its sessions and their costs stay. If the job runs again, it is created again. */
export function deleteJob(db: Db, key: JobKey): Promise<void> {
  return retryingTransaction(db, async (tx) => {
    if ((await tx.delete(jobs).where(isJob(key)).returning()).length === 0) throw noSuchJob();
    await tx.delete(executions).where(isExecutionOf(key));
  });
}

export const loadMissedJobs = (db: Db): Promise<Job[]> => db.select().from(jobs).where(eq(jobs.missed, true));

/** Returns the problems of these kinds that the jobs' last reviews found. */
export async function loadProblems<Code extends JobProblem['code']>(
  db: Db,
  codes: Code[],
): Promise<(JobKey & { problem: JobProblem & { code: Code } })[]> {
  const { project, name, problems } = jobs;
  const rows = await db.select({ project, name, problems }).from(jobs).where(isNotNull(problems));
  const isWanted = (problem: JobProblem): problem is JobProblem & { code: Code } =>
    codes.includes(problem.code as Code);
  return rows.flatMap(({ problems, ...key }) =>
    (problems ?? []).filter(isWanted).map((problem) => ({ ...key, problem })),
  );
}
