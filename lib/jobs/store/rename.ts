// Jobs follow their project when it is renamed, merged or split off again.
import { and, eq, notExists, type SQL, sql } from 'drizzle-orm';
import { insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { executions, jobs } from '@/db/schema/jobs';
import { distinctValues } from '@/lib/base/collections';
import type { Rename } from '@/lib/projects/names';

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

/** Moves back the executions that were reported under the name `to`. A job also stays if it has other executions. */
export async function splitJobs(tx: Db, { from, to }: Rename): Promise<void> {
  const moved = await tx
    .update(executions)
    .set({ project: to })
    .where(and(eq(executions.project, from), eq(executions.reportedProject, to)))
    .returning({ job: executions.job });
  const isAffected = and(eq(jobs.project, from), isAnyOf(jobs.name, distinctValues(moved.map(({ job }) => job))));
  await copyJobs(tx, isAffected, to);
  const remaining = sql`(select from ${executions} where ${executions.project} = ${from} and ${executions.job} = ${jobs.name})`;
  await tx.delete(jobs).where(and(isAffected, notExists(remaining)));
}
