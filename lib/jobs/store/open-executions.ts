// Reads the executions that are running, for the rules that look at all of a loop's runs together.
import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { sessionStates, sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import { toIso } from '@/lib/base/time';
import { QUARTER_MS, quarterOf } from '@/lib/costs/spend';
import { PROCESS_LOST_AFTER_MS } from '@/lib/hosts/presence';
import type { Streak } from '@/lib/sessions/fold/symptoms';
import { inMs, JOIN_RUNS, RUN_COST_NANOS, RUN_STATUS, SPEND_OF_RUN } from './runs';

export type OpenRun = {
  executionId: string;
  sessionId: string;
  project: string;
  host: string;
  status: string;
  live: boolean;
  startedAt: number;
  costNanos: number;
  /** What it has spent since `recentFrom`. */
  recentNanos: number;
  /** The calls that were failing in a row when the run was last seen. Only a session's latest run has them. */
  streaks: Streak[] | null;
};

export const recentFrom = (now: number): number => quarterOf(now) - QUARTER_MS;

/** Nearly every execution has one run. Those are left out first, because the rules ask every second. */
const openIds = (now: number): SQL => sql`select execution_id from (
    select distinct execution_id from ${sources}
    where execution_id is not null and not ended and not history and heard_at > ${toIso(now - PROCESS_LOST_AFTER_MS)}
  ) as heard
  where exists (select from ${sources} ${JOIN_RUNS} where ${sources.executionId} = heard.execution_id offset 1)`;

/** A loop that is long enough to alert shows within this many of its latest runs. */
const RUNS_WITH_STREAKS = 20;

/** Returns the runs, newest first, of each running execution that has had more than one. */
export async function loadOpenExecutions(db: Db, now: number): Promise<OpenRun[][]> {
  const rows = await db.execute<OpenRun>(sql`
    select open.execution_id as "executionId", of_execution.* from (${openIds(now)}) as open, lateral (
      select run.session_id as "sessionId", ${sessions.project}, ${hosts.name} as host, ${RUN_STATUS} as status,
        ${sessions.live} and run.outcome is null as live, ${inMs(sql`run.started_at`)} as "startedAt",
        (${RUN_COST_NANOS})::float8 as "costNanos",
        case when ${sessions.lastEventAt} < ${toIso(recentFrom(now))} then 0 else (
          select coalesce(sum(${spend.costNanos}), 0) from ${SPEND_OF_RUN} and ${spend.quarter} >= ${toIso(recentFrom(now))}
        ) end::float8 as "recentNanos",
        case when ${sessions.longestStreak} > 0 and run.outcome is null
          and row_number() over (order by run.started_at desc) <= ${RUNS_WITH_STREAKS}
        then (select state -> 'symptoms' -> 'streaks' from ${sessionStates} where session_id = run.session_id) end as streaks
      from ${sources} join ${hosts} on ${hosts.id} = ${sources.hostId} ${JOIN_RUNS}
      where ${sources.executionId} = open.execution_id
    ) as of_execution
    order by "startedAt" desc, "sessionId"`);
  return [...groupBy(rows, ({ executionId }) => executionId).values()];
}
