import { and, eq, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { jobs } from '@/db/schema/jobs';
import { rulesFrom } from '@/lib/alerts/config';
import { isRegression } from '@/lib/alerts/rules/regressed';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { EXECUTION_STATUSES, hasFailed } from '@/lib/jobs/execution';
import { sumOutputs } from '@/lib/jobs/output';
import { durationOf } from '@/lib/jobs/problems';
import type { Job } from '@/lib/jobs/review';
import { EXPECTATIONS } from '@/lib/jobs/settings';
import { median } from '@/lib/jobs/statistics';
import { isJob, noSuchJob } from '@/lib/jobs/store/jobs';
import { type Execution, type JobKey, loadHistories } from '@/lib/jobs/store/read-executions';
import { suggestSchedule } from '@/lib/jobs/suggest';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { loadSettings } from '@/lib/settings/store';
import { outputSchema } from '../output/output';
import { readerTime } from './executions';

const RECENT_EXECUTIONS = 20;

const JOB_STATES = ['new', 'paused', 'missed', 'no_output', 'regressed', ...EXECUTION_STATUSES] as const;

const scheduleSchema = z.object({
  cron: z.string().nullable(),
  everySeconds: z.int().nullable(),
  timeZone: z.string(),
  graceSeconds: z.int(),
});

export const jobSummarySchema = scheduleSchema.extend({
  project: z.string(),
  name: z.string(),
  expect: z.enum(EXPECTATIONS).nullable(),
  paused: z.boolean(),
  state: z.enum(JOB_STATES).describe('What is wrong with the job, or else the status of its latest execution.'),
  dueAt: z.iso.datetime().nullable().describe('When the next start is expected. For a missed job it has passed.'),
  recent: z
    .array(
      z.object({
        id: z.string(),
        status: z.enum(EXECUTION_STATUSES),
        startedAt: z.iso.datetime(),
        costUsd: z.number(),
      }),
    )
    .describe(`The last ${RECENT_EXECUTIONS} executions, newest first. The fields after this one describe them.`),
  successRate: z.number().nullable().describe('From 0 to 1, of those that succeeded, failed or were lost.'),
  usualCostUsd: z.number().nullable().describe('The median of those that succeeded.'),
  usualDurationMs: z.number().nullable().describe('The median of those that succeeded.'),
  output: outputSchema,
});

export type JobSummary = z.infer<typeof jobSummarySchema>;

function stateOf({ paused, missed, problems }: Job, [latest]: Execution[], factor: number): JobSummary['state'] {
  if (paused) return 'paused';
  if (missed) return 'missed';
  if (latest?.status !== 'succeeded') return latest?.status ?? 'new';
  if (problems?.some(({ code }) => code === 'no_output')) return 'no_output';
  return problems?.some((problem) => isRegression(problem, factor)) ? 'regressed' : 'succeeded';
}

async function summarise(db: Db, rows: Job[], now: number): Promise<JobSummary[]> {
  const historyOf = await loadHistories(db, rows, RECENT_EXECUTIONS, readerTime(now));
  const rulesOf = rulesFrom(await loadSettings(db));
  return rows.map((job) => {
    const { project, name, cron, everySeconds, timeZone, graceSeconds, expect, paused } = job;
    const history = historyOf(job);
    const succeeded = history.filter(({ status }) => status === 'succeeded');
    const ended = succeeded.length + history.filter(hasFailed).length;
    return {
      project,
      name,
      cron,
      everySeconds,
      timeZone,
      graceSeconds,
      expect,
      paused,
      state: stateOf(job, history, rulesOf(project).regressed.factor),
      dueAt: toIsoOrNull(job.dueAt),
      recent: history.map(({ id, status, startedAt, costUsd }) => ({
        id,
        status,
        startedAt: toIso(startedAt),
        costUsd,
      })),
      successRate: ended > 0 ? succeeded.length / ended : null,
      usualCostUsd: median(succeeded.map(({ costUsd }) => costUsd)) ?? null,
      usualDurationMs: median(succeeded.map(durationOf)) ?? null,
      output: sumOutputs(history.map(({ output }) => output)),
    };
  });
}

function isAfter(cursor: string | undefined): SQL | undefined {
  const position = decodeCursor(cursor, z.tuple([z.string(), z.string()]));
  return position && sql`(${jobs.project}, ${jobs.name}) > ${position}`;
}

/** Lists jobs by project and name. */
export async function listJobs(
  db: Db,
  { limit, cursor, project }: PageQuery & { project?: string },
  now: number,
): Promise<Page<JobSummary>> {
  const rows = await db
    .select()
    .from(jobs)
    .where(and(project === undefined ? undefined : eq(jobs.project, project), isAfter(cursor)))
    .orderBy(jobs.project, jobs.name)
    .limit(limit + 1);
  return pageOf(
    await summarise(db, rows, now),
    limit,
    (job) => job,
    (job) => [job.project, job.name],
  );
}

export const jobDetailSchema = jobSummarySchema.extend({
  suggestion: scheduleSchema.nullable().describe('The schedule that its recent starts seem to follow.'),
});

export type JobDetail = z.infer<typeof jobDetailSchema>;

/** `timeZone` is the zone of the suggested schedule. By default it is the job's own. */
export async function loadJob(db: Db, key: JobKey, now: number, timeZone?: string): Promise<JobDetail> {
  const [job] = await summarise(db, await db.select().from(jobs).where(isJob(key)), now);
  if (!job) throw noSuchJob();
  const starts = job.recent.map(({ startedAt }) => Date.parse(startedAt));
  return { ...job, suggestion: suggestSchedule(starts, timeZone ?? job.timeZone) ?? null };
}
