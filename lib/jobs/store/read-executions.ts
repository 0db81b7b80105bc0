import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { executions } from '@/db/schema/jobs';
import { hasOutput, sessions } from '@/db/schema/sessions';
import { compoundKey, distinctValues, groupBy } from '@/lib/base/collections';
import { toDollars } from '@/lib/base/money';
import type { ServerTime } from '@/lib/hosts/presence';
import { type CommandFacts, type ExecutionOutcome, outcomeOfExecution } from '../execution';
import { type Output, sumOutputs } from '../output';
import { inMs, JOIN_RUNS, RUN_COST_NANOS, RUN_OUTPUT, RUN_STATUS } from './runs';

export interface JobKey {
  project: string;
  name: string;
}

export interface Execution extends ExecutionOutcome {
  id: string;
  project: string;
  job: string;
  startedAt: number;
  host: string;
  ciUrl: string | null;
  /** This is when one of its agents was last heard. */
  heardAt: number;
  hasEndedCommand: boolean;
  /** These are in the order in which they started. */
  sessionIds: string[];
  /** One of its runs ended in a way that raises an alert about its session. */
  hasSessionAlert: boolean;
  costUsd: number;
  estimated: boolean;
  output: Output;
  /** This is false if a session's tool calls were not seen, so that it may have produced more. */
  isOutputKnown: boolean;
}

type Row = Pick<Execution, 'id' | 'project' | 'job' | 'startedAt' | 'host' | 'ciUrl'> & {
  commands: CommandFacts[];
  sessionIds: string[] | null;
  statuses: string[] | null;
  wasStopped: boolean | null;
  costNanos: number | null;
  estimated: boolean | null;
  outputs: Output[] | null;
  isOutputKnown: boolean | null;
};

const COMMANDS = sql`select min(${hosts.name}) as host, min(${sources.ciUrl}) as "ciUrl",
    json_agg(json_build_object(
      'ended', ${sources.ended}, 'exitCode', ${sources.exitCode}, 'signal', ${sources.exitSignal},
      'stoppedBy', ${sources.stoppedBy}, 'heardAt', ${inMs(sql`${sources.heardAt}`)},
      'currentAt', ${inMs(sql`coalesce(${sources.currentAt}, ${sources.heardAt})`)}
    ) order by ${sources.currentAt}) as commands
  from ${sources} join ${hosts} on ${hosts.id} = ${sources.hostId} where ${sources.executionId} = chosen.id`;

const RUNS = sql`select json_agg(run.session_id order by run.started_at, run.session_id) as "sessionIds",
    json_agg(${RUN_STATUS} order by run.started_at, run.session_id) as statuses,
    bool_or(${sessions.reason} ->> 'code' = 'stopped') as "wasStopped",
    sum(${RUN_COST_NANOS})::float8 as "costNanos", bool_or(${sessions.estimated} > 0) as estimated,
    json_agg(${RUN_OUTPUT}) filter (where ${hasOutput(sessions)}) as outputs,
    bool_and(${sessions.isOutputKnown}) as "isOutputKnown"
  from ${sources} ${JOIN_RUNS} where ${sources.executionId} = chosen.id`;

function executionOf(row: Row, time: ServerTime): Execution {
  const { id, project, job, startedAt, host, ciUrl, commands } = row;
  const lastStatus = row.statuses?.at(-1);
  return {
    id,
    project,
    job,
    startedAt,
    host,
    ciUrl,
    heardAt: Math.max(...commands.map(({ heardAt }) => heardAt)),
    hasEndedCommand: commands.some(({ ended }) => ended),
    ...outcomeOfExecution(commands, lastStatus, time),
    sessionIds: distinctValues(row.sessionIds ?? []),
    hasSessionAlert: lastStatus === 'failed' || lastStatus === 'lost' || row.wasStopped === true,
    costUsd: toDollars(row.costNanos ?? 0),
    estimated: row.estimated ?? false,
    output: sumOutputs(row.outputs ?? []),
    isOutputKnown: row.isOutputKnown ?? true,
  };
}

/** `chosen` selects rows of `executions`. They are returned newest first. */
async function load(db: Db, chosen: SQL, time: ServerTime): Promise<Execution[]> {
  const rows = await db.execute<Row>(sql`
    select chosen.id, chosen.project, chosen.job, ${inMs(sql`chosen.started_at`)} as "startedAt", commands.*, totals.*
    from (${chosen}) as chosen, lateral (${COMMANDS}) as commands, lateral (${RUNS}) as totals
    order by chosen.started_at desc, chosen.id desc`);
  return rows.map((row) => executionOf(row, time));
}

const newest = (where: SQL | undefined, limit: number): SQL =>
  sql`select * from ${executions} where ${where} order by started_at desc, id desc limit ${limit}`;

export const loadExecutions = (db: Db, where: SQL | undefined, limit: number, time: ServerTime): Promise<Execution[]> =>
  load(db, newest(where, limit), time);

/** Loads the latest `length` executions of each job, newest first. */
export async function loadHistories(
  db: Db,
  keys: JobKey[],
  length: number,
  time: ServerTime,
): Promise<(job: JobKey) => Execution[]> {
  const listOf = (field: keyof JobKey): SQL => sql`${sql.param(keys.map((key) => key[field]))}::text[]`;
  const chosen = sql`select latest.* from unnest(${listOf('project')}, ${listOf('name')}) as wanted(of_project, of_job),
    lateral (${newest(sql`project = of_project and job = of_job`, length)}) as latest`;
  const byJob = groupBy(await load(db, chosen, time), ({ project, job }) => compoundKey(project, job));
  return ({ project, name }) => byJob.get(compoundKey(project, name)) ?? [];
}
