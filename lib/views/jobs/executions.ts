import { and, eq, ne, sql } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { mcpServerStates } from '@/db/schema/health';
import { executions, jobs } from '@/db/schema/jobs';
import { sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { stoppableSources } from '@/lib/control/stop-execution';
import type { ServerTime } from '@/lib/hosts/presence';
import { describeExecutionReason, EXECUTION_STATUSES } from '@/lib/jobs/execution';
import { durationOf } from '@/lib/jobs/problems';
import { isExecutionOf, isJob, noSuchJob } from '@/lib/jobs/store/jobs';
import { type Execution, type JobKey, loadExecutions } from '@/lib/jobs/store/read-executions';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import type { ReadContext } from '@/lib/query/read-context';
import { outputSchema } from '../output/output';
import { loadSummariesOf, sessionSummarySchema } from '../sessions/summary';

export const executionSummarySchema = z.object({
  id: z.string(),
  project: z.string(),
  job: z.string(),
  status: z.enum(EXECUTION_STATUSES),
  reason: z.string().nullable().describe('Why it did not succeed, in words.'),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
  durationMs: z.number().nullable().describe('Null while it is running.'),
  host: z.string(),
  ciUrl: z.string().nullable(),
  sessionIds: z.array(z.string()).describe('In the order in which they started.'),
  costUsd: z
    .number()
    .describe('What the runs of this execution cost, without earlier runs of a session that it resumed.'),
  estimated: z.boolean(),
  output: outputSchema,
  model: z.string().nullable().describe('This and the fields after it describe its last session.'),
  version: z.string().nullable(),
  mcpServers: z.array(z.string()),
});

export type ExecutionSummary = z.infer<typeof executionSummarySchema>;

type Setup = Pick<ExecutionSummary, 'model' | 'version' | 'mcpServers'>;

const NO_SETUP: Setup = { model: null, version: null, mcpServers: [] };

/** A reader is told that an execution is lost as soon as it looks so. Only alerts allow for the server's downtime. */
export const readerTime = (now: number): ServerTime => ({ now, listeningSince: 0 });

async function loadSetups(db: Db, sessionIds: string[]): Promise<Map<string | undefined, Setup>> {
  const { sessionId, server, state } = mcpServerStates;
  const rows = await db
    .select({
      id: sessions.id,
      model: sessions.model,
      version: sessions.version,
      mcpServers: sql<
        string[]
      >`coalesce(jsonb_agg(${server} order by ${server}) filter (where ${server} is not null), '[]')`,
    })
    .from(sessions)
    .leftJoin(mcpServerStates, and(eq(sessionId, sessions.id), ne(state, 'missing')))
    .where(isAnyOf(sessions.id, sessionIds))
    .groupBy(sessions.id, sessions.model, sessions.version);
  return new Map(rows.map(({ id, ...setup }) => [id, setup]));
}

async function present(db: Db, found: Execution[]): Promise<ExecutionSummary[]> {
  const setups = await loadSetups(
    db,
    found.flatMap(({ sessionIds }) => sessionIds.slice(-1)),
  );
  return found.map((execution) => {
    const {
      id,
      project,
      job,
      status,
      reason,
      startedAt,
      endedAt,
      host,
      ciUrl,
      sessionIds,
      costUsd,
      estimated,
      output,
    } = execution;
    return {
      id,
      project,
      job,
      status,
      host,
      ciUrl,
      sessionIds,
      costUsd,
      estimated,
      output,
      reason: reason ? describeExecutionReason(reason) : null,
      startedAt: toIso(startedAt),
      endedAt: toIsoOrNull(endedAt),
      durationMs: endedAt === null ? null : durationOf(execution),
      ...(setups.get(execution.sessionIds.at(-1)) ?? NO_SETUP),
    };
  });
}

export async function listExecutions(
  db: Db,
  key: JobKey,
  { limit, cursor }: PageQuery,
  now: number,
): Promise<Page<ExecutionSummary>> {
  const { after } = newestFirst(cursor, executions.startedAt, executions.id);
  if ((await db.$count(jobs, isJob(key))) === 0) throw noSuchJob();
  const found = await loadExecutions(db, and(isExecutionOf(key), after), limit + 1, readerTime(now));
  return pageOf(
    await present(db, found),
    limit,
    (execution) => execution,
    ({ startedAt, id }) => [Date.parse(startedAt), id],
  );
}

const SESSIONS_SHOWN = 200;

export const executionDetailSchema = executionSummarySchema.extend({
  sessions: z.array(sessionSummarySchema).describe(`Its last ${SESSIONS_SHOWN} sessions, in order.`),
  stoppable: z.boolean().describe('It is running, and was started with `--allow-control`.'),
});

export type ExecutionDetail = z.infer<typeof executionDetailSchema>;

export async function loadExecution(db: Db, id: string, readContext: ReadContext): Promise<ExecutionDetail> {
  const [execution] = await present(
    db,
    await loadExecutions(db, eq(executions.id, id), 1, readerTime(readContext.now)),
  );
  if (!execution) throw notFound('execution');
  const shown = execution.sessionIds.slice(-SESSIONS_SHOWN);
  const summaries = await loadSummariesOf(db, shown, readContext);
  return {
    ...execution,
    sessions: summaries.sort((a, b) => shown.indexOf(a.id) - shown.indexOf(b.id)),
    stoppable: execution.status === 'running' && (await stoppableSources(db, id)).length > 0,
  };
}
