import { and, lte, type SQL, sql } from 'drizzle-orm';
import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { executions, jobs } from '@/db/schema/jobs';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { MINUTE, toIso } from '@/lib/base/time';
import type { ServerTime } from '@/lib/hosts/presence';
import { loadProjectNames } from '@/lib/projects/store';

import { HISTORY_LENGTH } from '../problems';
import { type Job, reviewJob } from '../review';
import { loadHistories } from './read-executions';
import { moveJobs } from './rename';

const REVIEW_BATCH = 50;

/** A job stays due while one of its sessions has pending events, which may hold its output. It waits for a minute at most. */
const hasNoPendingEvents = (now: number): SQL => sql`(${jobs}.project, ${jobs}.name) not in (
  select ${executions}.project, ${executions}.job from ${sessions}
  join ${sources} on ${sources}.last_session_id = ${sessions}.id
  join ${executions} on ${executions}.id = ${sources}.execution_id
  where ${sessions}.refold_at > ${toIso(now - MINUTE)}::timestamptz)`;

/** The caller must have locked the jobs. */
export async function reviewJobs(tx: Db, locked: Job[], time: ServerTime): Promise<void> {
  const historyOf = await loadHistories(tx, locked, HISTORY_LENGTH, time);
  const rows = locked.map((job) => ({ project: job.project, name: job.name, ...reviewJob(job, historyOf(job), time) }));
  await updateRows(tx, jobs, rows, ['project', 'name']);
}

/** Reviews some of the jobs that have run or have reached a deadline. Returns false if there were none. */
export function reviewDueJobs(db: Db, time: ServerTime): Promise<boolean> {
  return retryingTransaction(db, async (tx) => {
    const due = await tx
      .select()
      .from(jobs)
      .where(and(lte(jobs.reviewAt, time.now), hasNoPendingEvents(time.now)))
      .orderBy(jobs.reviewAt)
      .limit(REVIEW_BATCH)
      .for('no key update', { skipLocked: true });
    if (due.length === 0) return false;
    await reviewJobs(tx, due, time);
    // A batch that was stored during a rename leaves its job under the project's former name.
    const { current } = await loadProjectNames(tx);
    for (const from of new Set(due.map(({ project }) => project)))
      if (current(from) !== from) await moveJobs(tx, { from, to: current(from) });
    return true;
  });
}
