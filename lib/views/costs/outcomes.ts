// SQL for the outcome of the run that a row of spend belongs to. A later run of the session does not change it.
import { type SQL, sql } from 'drizzle-orm';
import { spend } from '@/db/schema/ledger';
import { hasOutput, mayHaveWaste, runs, sessions } from '@/db/schema/sessions';
import { looping } from '@/lib/alerts/rules/looping';
import { isPart, type Measure } from './measures';
import { SPEND_WITH_SESSIONS } from './scope';

export const SPEND_WITH_RUNS = sql`${SPEND_WITH_SESSIONS}
  left join ${runs} on ${runs.sessionId} = ${spend.sessionId} and ${runs.number} = ${spend.run}`;

/**
 * This is null for an interactive session, whose work is not wasted just because its last request failed. A session
 * that is known only from a transcript has no row in `runs`, and counts as one run.
 */
export const OUTCOME = sql<string | null>`case
  when ${sessions.unattended} and coalesce(${runs.number}, 0) = ${sessions.lastRun} then ${sessions.status}
  else ${runs.outcome} end`;

export const HAS_ENDED = sql`${OUTCOME} in ('succeeded', 'failed', 'lost')`;

export const WASTE = sql<string | null>`case
  when ${OUTCOME} in ('failed', 'lost') then ${OUTCOME}
  when ${OUTCOME} is not null
    and coalesce(${runs.longestStreak}, ${sessions.longestStreak}) >= ${looping.thresholds.calls.default}
  then 'looped' end`;

const PRODUCED_NOTHING = sql`${sessions.isOutputKnown} and not ${hasOutput(sessions)} and ${OUTCOME} = 'succeeded'`;

/** Selects the runs that a measure counts. It returns undefined if the measure counts every run. */
export function runsCountedBy(measure: Measure): SQL | undefined {
  if (measure === 'all' || isPart(measure)) return undefined;
  if (measure === 'no_output') return PRODUCED_NOTHING;
  return measure === 'ended' ? HAS_ENDED : sql`${mayHaveWaste(sessions)} and ${WASTE} = ${measure}`;
}
