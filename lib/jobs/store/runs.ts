// SQL for the runs of an execution. A session that is resumed in several executions has a run in each of them.
import { type SQL, sql } from 'drizzle-orm';
import { sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';

/**
 * Joins each row of `sources` to its runs, as `run`, and to their `sessions`. A session that is known only from a
 * transcript has no row in `runs`, and counts as one run with the number 0.
 */
export const JOIN_RUNS = sql`cross join lateral (
    select session_id, number, started_at, last_event_at, outcome, version from ${runs} where source_id = ${sources.id}
    union all
    select id, 0, started_at, last_event_at, null, version from ${sessions} where source_id = ${sources.id} and last_run = 0
  ) as run
  cross join lateral (select * from ${sessions} where id = run.session_id limit 1) as ${sessions}`;

export const RUN_STATUS = sql`coalesce(run.outcome, ${sessions.status})`;

export const SPEND_OF_RUN = sql`${spend} where ${spend.sessionId} = run.session_id and ${spend.run} = run.number`;

/** Nearly every session has one run, whose cost is already in the session's row. */
export const RUN_COST_NANOS = sql`case when ${sessions.hasEarlierRuns}
  then (select coalesce(sum(${spend.costNanos}), 0) from ${SPEND_OF_RUN}) else ${sessions.costNanos} end`;

const OUTPUT_OF_CALLS = sql`(
  with own as (
    select produced from ${toolCalls} where session_id = run.session_id and produced is not null
      and ended_at between run.started_at and run.last_event_at
  )
  select json_build_object(
    'commits', coalesce(sum((produced #>> '{commits,count}')::bigint), 0),
    'filesChanged', count(distinct produced #>> '{edit,fileHash}'),
    'linesAdded', coalesce(sum((produced #>> '{edit,added}')::bigint), 0),
    'linesRemoved', coalesce(sum((produced #>> '{edit,removed}')::bigint), 0),
    'pullRequests', (select coalesce(jsonb_agg(link), '[]') from own, jsonb_array_elements(produced -> 'pullRequests') as link))
  from own)`;

/** A session's row sums all of its runs, so for a resumed session the run's own tool calls are summed. */
export const RUN_OUTPUT = sql`case when ${sessions.hasEarlierRuns} then ${OUTPUT_OF_CALLS} else json_build_object(
  'commits', ${sessions.commits}, 'filesChanged', ${sessions.filesChanged},
  'linesAdded', ${sessions.linesAdded}, 'linesRemoved', ${sessions.linesRemoved},
  'pullRequests', coalesce(${sessions.pullRequests}, '[]')) end`;

export const inMs = (time: SQL): SQL => sql`round(extract(epoch from ${time}) * 1000)::float8`;
