import { insertRows, least } from '@/db/bulk';
import type { Db } from '@/db/database';
import { executions, jobs } from '@/db/schema/jobs';
import { byText, compoundKey, mergeBy } from '@/lib/base/collections';
import { projectNamesOf, UNKNOWN_PROJECT } from '@/lib/projects/names';
import type { Settings } from '@/lib/settings/settings';

/** An execution as one of its sources reports it, with its start on the server's clock. */
export interface ReportedExecution {
  id: string;
  job: string;
  project?: string;
  startedAt: number;
  sourceId: string;
}

/** Returns one row for each key, in the order of the keys, so that two transactions cannot deadlock over them. */
const inLockOrder = <Row>(rows: Row[], keyOf: (row: Row) => string): Row[] =>
  mergeBy(rows, keyOf, (first) => first).sort((a, b) => byText(keyOf(a), keyOf(b)));

/** Stores executions that have begun, come back or ended, creates their jobs if need be, and has those jobs reviewed. */
export async function storeExecutions(
  tx: Db,
  reported: ReportedExecution[],
  settings: Settings,
  now: number,
): Promise<void> {
  if (reported.length === 0) return;
  const { current } = projectNamesOf(settings);
  const rows = reported
    .toSorted((a, b) => a.startedAt - b.startedAt)
    .map(({ id, job, project = UNKNOWN_PROJECT, startedAt }) => ({
      id,
      job,
      project: current(project),
      reportedProject: project,
      startedAt,
    }));
  const jobRows = rows.map(({ project, job }) => ({ project, name: job, reviewAt: now }));
  await insertRows(
    tx,
    jobs,
    inLockOrder(jobRows, ({ project, name }) => compoundKey(project, name)),
    { on: ['project', 'name'], merge: { reviewAt: least } },
  );
  await insertRows(
    tx,
    executions,
    inLockOrder(rows, ({ id }) => id),
    { on: ['id'], merge: { startedAt: least } },
  );
}
