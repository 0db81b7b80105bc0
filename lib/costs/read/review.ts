// What the sessions' own rows add to a report: waste, success, and the size of a fresh start.

import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { WITH_ORIGINS } from '@/lib/sessions/read/dimensions';
import { ofSessionDimensions } from '@/lib/sessions/read/list';
import { toIso } from '@/lib/time';
import { type CostFigures, figuresOf } from '../figures';
import { addSpend, NO_SPEND } from '../spend';
import { spendSums } from '../store/rollups';
import { WASTES, type Waste } from './measures';
import { HAS_ENDED, OUTCOME, SPEND_WITH_RUNS, WASTE } from './outcomes';
import { type CostScope, inScope } from './scope';

export interface ContextSizes {
  project: string;
  /** The median first prompt of a session, and of a later turn (each session's largest). */
  freshTokens: number | null;
  resumedTokens: number | null;
}

export interface CostReview {
  waste: Record<Waste, CostFigures & { sessions: number }>;
  /** The unattended runs that succeeded, failed or were lost in the range, with what such runs spent in it. */
  runs: CostFigures & { ended: number; succeeded: number };
  contexts: ContextSizes[];
}

const SESSIONS = sql`${sessions} ${WITH_ORIGINS}`;

const median = (column: PgColumn): SQL<number | null> =>
  sql`percentile_disc(0.5) within group (order by ${column})::float8`;

function overlaps(start: SQL | PgColumn, end: SQL | PgColumn, { from, to }: CostScope): SQL | undefined {
  return and(
    from === undefined ? undefined : sql`${end} >= ${toIso(from)}`,
    to === undefined ? undefined : sql`${start} < ${toIso(to)}`,
  );
}

const activeIn = (scope: CostScope): SQL | undefined =>
  and(ofSessionDimensions(scope), overlaps(sessions.startedAt, sessions.lastEventAt, scope));

/** Of wasteful runs and of those that have ended, in one pass. */
async function loadSpend(db: Db, scope: CostScope): Promise<{ waste: CostReview['waste']; ended: CostFigures }> {
  const isWaste = sql`${WASTE} is not null`;
  const rows = await db
    .select({
      waste: sql`${WASTE}`,
      hasEnded: sql`${HAS_ENDED}`,
      sessionIds: sql<string[] | null>`json_agg(${qualified(spend.sessionId)}) filter (where ${isWaste})`,
      ...spendSums(spend),
    })
    .from(SPEND_WITH_RUNS)
    .where(inScope(spend, scope))
    .groupBy(sql`1`, sql`2`);
  const entries = WASTES.map((waste) => {
    const own = rows.filter((row) => row.waste === waste);
    return [
      waste,
      {
        ...figuresOf(own.reduce(addSpend, NO_SPEND)),
        sessions: new Set(own.flatMap(({ sessionIds }) => sessionIds)).size,
      },
    ];
  });
  return {
    waste: Object.fromEntries(entries),
    ended: figuresOf(rows.filter(({ hasEnded }) => hasEnded).reduce(addSpend, NO_SPEND)),
  };
}

/** Counted apart from their spend, since a run that fails at once has none. */
async function countRuns(db: Db, scope: CostScope): Promise<{ ended: number; succeeded: number }> {
  const endedAt = sql`coalesce(${runs.lastEventAt}, ${sessions.lastEventAt})`;
  const [counts = { ended: 0, succeeded: 0 }] = await db
    .select({
      ended: sql`count(*)`.mapWith(Number),
      succeeded: sql`count(*) filter (where ${OUTCOME} = 'succeeded')`.mapWith(Number),
    })
    .from(sql`${SESSIONS} left join ${runs} on ${eq(runs.sessionId, sessions.id)}`)
    .where(and(activeIn(scope), overlaps(endedAt, endedAt, scope), HAS_ENDED));
  return counts;
}

function loadContextSizes(db: Db, scope: CostScope): Promise<ContextSizes[]> {
  return db
    .select({
      project: sql<string>`${sessions.project}`,
      freshTokens: median(sessions.freshTokens),
      resumedTokens: median(sessions.resumedTokens),
    })
    .from(SESSIONS)
    .where(activeIn(scope))
    .groupBy(sessions.project);
}

export async function costReview(db: Db, scope: CostScope): Promise<CostReview> {
  const [{ waste, ended }, counts, contexts] = await Promise.all([
    loadSpend(db, scope),
    countRuns(db, scope),
    loadContextSizes(db, scope),
  ]);
  return { waste, runs: { ...ended, ...counts }, contexts };
}
