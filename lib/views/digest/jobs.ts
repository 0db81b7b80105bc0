import { and, count as countRows, gte, lt } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { executions } from '@/db/schema/jobs';
import { rulesFrom } from '@/lib/alerts/config';
import { isRegression } from '@/lib/alerts/rules/regressed';
import { sum } from '@/lib/base/collections';
import { plural } from '@/lib/base/format';
import { hasFailed } from '@/lib/jobs/execution';
import { HISTORY_LENGTH, problemsOf } from '@/lib/jobs/problems';
import { isExecutionOf } from '@/lib/jobs/store/jobs';
import { type JobKey, loadExecutions } from '@/lib/jobs/store/read-executions';
import { loadSettings } from '@/lib/settings/store';
import { readerTime } from '../jobs/executions';
import { ITEMS_LISTED, type Range, type Section } from './section';

interface JobWeek extends JobKey {
  count: number;
  failures: number;
  /** The job had regressed when the week ended. */
  regressed: boolean;
}

async function weekOf(db: Db, job: JobKey & { count: number }, { to }: Range, factor: number): Promise<JobWeek> {
  const where = and(isExecutionOf(job), lt(executions.startedAt, to));
  const history = await loadExecutions(db, where, Math.max(job.count, HISTORY_LENGTH), readerTime(to));
  return {
    ...job,
    failures: history.slice(0, job.count).filter(hasFailed).length,
    regressed: problemsOf(history.slice(0, HISTORY_LENGTH), null).some((problem) => isRegression(problem, factor)),
  };
}

function describe({ project, name, count, failures, regressed }: JobWeek): string {
  const faults = [failures > 0 && `${failures} of ${plural(count, 'execution')} failed`, regressed && 'regressed'];
  return `${name} in ${project}: ${faults.filter(Boolean).join(', ')}`;
}

export const jobs: Section = {
  name: 'jobs',
  title: 'Jobs',
  async load(db, { week, covers }) {
    const rulesOf = rulesFrom(await loadSettings(db));
    const active = await db
      .select({ project: executions.project, name: executions.job, count: countRows() })
      .from(executions)
      .where(and(gte(executions.startedAt, week.from), lt(executions.startedAt, week.to)))
      .groupBy(executions.project, executions.job)
      .orderBy(executions.project, executions.job);
    const weeks: JobWeek[] = [];
    for (const job of active.filter(({ project }) => covers(project)))
      weeks.push(await weekOf(db, job, week, rulesOf(job.project).regressed.factor));

    const figures = {
      jobs: weeks.length,
      failed: weeks.filter(({ failures }) => failures > 0).length,
      regressed: sum(weeks.map(({ regressed }) => Number(regressed))),
    };
    const worst = weeks.filter((job) => job.failures > 0 || job.regressed).sort((a, b) => b.failures - a.failures);
    const total = `${figures.jobs} ran, ${figures.failed} failed at least once, ${figures.regressed} regressed`;
    return { lines: [weeks.length > 0 ? total : 'none ran', ...worst.slice(0, ITEMS_LISTED).map(describe)], figures };
  },
};
