// What the sessions' own rows add to a report: waste, success, and the size of a fresh start.
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { ofSessionDimensions } from '@/lib/sessions/read/list';
import { toIso } from '@/lib/time';
import { type CostFigures, figuresOf } from '../figures';
import { NO_SPEND } from '../spend';
import { spendSums } from '../store/rollups';
import { WASTES, type Waste } from './measures';
import { HAS_ENDED, OUTCOME, SPEND_WITH_RUNS, WASTE } from './outcomes';
import { type CostScope, inScope } from './scope';
import { totalOfSpenders } from './spenders';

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

const SESSIONS = sql`${sessions} join ${hosts} on ${hosts.id} = ${sessions.hostId} join ${sources} on ${sources.id} = ${sessions.sourceId}`;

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

async function loadWaste(db: Db, scope: CostScope): Promise<CostReview['waste']> {
  const rows = await db
    .select({
      waste: sql`${WASTE}`,
      sessions: sql`count(distinct ${qualified(spend.sessionId)})`.mapWith(Number),
      ...spendSums(spend),
    })
    .from(SPEND_WITH_RUNS)
    .where(and(inScope(spend, scope), sql`${WASTE} is not null`))
    .groupBy(sql`1`);
  const entries = WASTES.map((waste) => {
    const row = rows.find((one) => one.waste === waste);
    return [waste, { ...figuresOf(row ?? NO_SPEND), sessions: row?.sessions ?? 0 }];
  });
  return Object.fromEntries(entries);
}

/** Counted apart from their spend, since a run that fails at once has none. */
async function loadRuns(db: Db, scope: CostScope): Promise<CostReview['runs']> {
  const endedAt = sql`coalesce(${runs.lastEventAt}, ${sessions.lastEventAt})`;
  const [counts = { ended: 0, succeeded: 0 }] = await db
    .select({
      ended: sql`count(*)`.mapWith(Number),
      succeeded: sql`count(*) filter (where ${OUTCOME} = 'succeeded')`.mapWith(Number),
    })
    .from(sql`${SESSIONS} left join ${runs} on ${eq(runs.sessionId, sessions.id)}`)
    .where(and(activeIn(scope), overlaps(endedAt, endedAt, scope), HAS_ENDED));
  return { ...(await totalOfSpenders(db, { ...scope, measure: 'ended' })), ...counts };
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
  return {
    waste: await loadWaste(db, scope),
    runs: await loadRuns(db, scope),
    contexts: await loadContextSizes(db, scope),
  };
}
