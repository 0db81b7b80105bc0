// Jobs follow their project when it is renamed, merged or split off again.

import { and, eq, not, notExists, type SQL, sql } from 'drizzle-orm';
import { insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { executions, jobs } from '@/db/schema/jobs';
import { distinctValues } from '@/lib/base/collections';
import type { Rename } from '@/lib/projects/names';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { type JobSettings, jobSettingsSchema } from '../settings';

const JOBS_BEFORE_MERGE = 'jobs before merge';

/** A job has `displaced` settings if the target of the merge had a job of the same name, whose own then applied. */
type JobBeforeMerge = { name: string; displaced?: Partial<JobSettings> };

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [JOBS_BEFORE_MERGE]: { jobs: JobBeforeMerge[] };
  }
}

/** A time that has passed, so that the job is reviewed at once. */
const AT_ONCE = 0;

/** A job that the target project has already keeps its own settings. Returns how many jobs there were to copy. */
async function copyJobs(tx: Db, where: SQL | undefined, project: string): Promise<number> {
  const found = await tx.update(jobs).set({ reviewAt: AT_ONCE }).where(where).returning();
  const copies = found.map((job) => ({ ...job, project }));
  await insertRows(tx, jobs, copies, { on: ['project', 'name'], merge: { reviewAt: replace } });
  return found.length;
}

/** Moves every job of a project, with its executions. Returns how many jobs there were. */
export async function moveJobs(tx: Db, { from, to }: Rename): Promise<number> {
  const count = await copyJobs(tx, eq(jobs.project, from), to);
  await tx.delete(jobs).where(eq(jobs.project, from));
  await tx.update(executions).set({ project: to }).where(eq(executions.project, from));
  return count;
}

const settingsOf = (job: Record<string, unknown>): Partial<JobSettings> =>
  Object.fromEntries(Object.keys(jobSettingsSchema.shape).map((field) => [field, job[field]]));

/** Moves the jobs as `moveJobs` does, and records what a split needs to put them back. */
export async function mergeJobs(tx: Db, { from, to }: Rename): Promise<number> {
  const both = await tx
    .select()
    .from(jobs)
    .where(isAnyOf(jobs.project, [from, to]));
  const taken = new Set(both.flatMap(({ project, name }) => (project === to ? name : [])));
  const own = both
    .filter(({ project }) => project === from)
    .map((job) => ({ name: job.name, displaced: taken.has(job.name) ? settingsOf(job) : undefined }));
  await replaceSetting(tx, { name: JOBS_BEFORE_MERGE, project: from, value: { jobs: own } });
  return moveJobs(tx, { from, to });
}

/**
 * Moves back the executions that were reported under these names, and the jobs that came with a merge. A job also stays
 * if it has other executions, or was there before the merge. Returns the names of those that did not stay.
 */
export async function splitJobs(tx: Db, { from, to }: Rename, reportedAs: string[]): Promise<string[]> {
  const { jobs: merged = [] } = (await loadSettings(tx)).own(JOBS_BEFORE_MERGE, to);
  await replaceSetting(tx, { name: JOBS_BEFORE_MERGE, project: to, value: { jobs: null } });
  const moved = await tx
    .update(executions)
    .set({ project: to })
    .where(and(eq(executions.project, from), isAnyOf(executions.reportedProject, reportedAs)))
    .returning({ name: executions.job });
  const names = distinctValues([...moved, ...merged].map(({ name }) => name));
  const isAffected = and(eq(jobs.project, from), isAnyOf(jobs.name, names));
  await copyJobs(tx, isAffected, to);

  const shared = merged.filter(({ displaced }) => displaced);
  for (const { name, displaced } of shared)
    await tx
      .update(jobs)
      .set(jobSettingsSchema.parse(displaced))
      .where(and(eq(jobs.project, to), eq(jobs.name, name)));
  const wasThereBefore = isAnyOf(
    jobs.name,
    shared.map(({ name }) => name),
  );
  const remaining = sql`(select from ${executions} where ${executions.project} = ${from} and ${executions.job} = ${jobs.name})`;
  const gone = await tx
    .delete(jobs)
    .where(and(isAffected, not(wasThereBefore), notExists(remaining)))
    .returning({ name: jobs.name });
  return gone.map(({ name }) => name);
}
