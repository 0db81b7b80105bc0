// What the sessions' own rows add to a report: waste, success, and the size of a fresh start.
import { and, eq, gte, inArray, lt, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { ofSessionDimensions } from '@/lib/sessions/read/list';
import { type CostFigures, figuresOf } from '../figures';
import { NO_SPEND } from '../spend';
import { spendSums } from '../store/rollups';
import { WASTES, type Waste } from './measures';
import { type CostScope, inScope, SPEND_WITH_SESSIONS } from './scope';
import { WASTE } from './spenders';

export interface ContextSizes {
  project: string;
  /** The median first prompt of a session, and of a later turn (each session's largest). */
  freshTokens: number | null;
  resumedTokens: number | null;
}

export interface CostReview {
  waste: Record<Waste, CostFigures & { sessions: number }>;
  /** The unattended sessions that succeeded, failed or were lost in the range, with all that they cost. */
  runs: CostFigures & { ended: number; succeeded: number };
  contexts: ContextSizes[];
}

const SESSIONS = sql`${sessions} join ${hosts} on ${hosts.id} = ${sessions.hostId} join ${sources} on ${sources.id} = ${sessions.sourceId}`;

const median = (column: PgColumn): SQL<number | null> =>
  sql`percentile_disc(0.5) within group (order by ${column})::float8`;

async function loadWaste(db: Db, scope: CostScope): Promise<CostReview['waste']> {
  const rows = await db
    .select({
      waste: sql`${WASTE}`,
      sessions: sql`count(distinct ${spend.sessionId})`.mapWith(Number),
      ...spendSums(spend),
    })
    .from(SPEND_WITH_SESSIONS)
    .where(and(inScope(spend, scope), sql`${WASTE} is not null`))
    .groupBy(sql`1`);
  const entries = WASTES.map((waste) => {
    const row = rows.find((one) => one.waste === waste);
    return [waste, { ...figuresOf(row ?? NO_SPEND), sessions: row?.sessions ?? 0 }];
  });
  return Object.fromEntries(entries);
}

export async function costReview(db: Db, scope: CostScope): Promise<CostReview> {
  const { from, to } = scope;
  const active = and(ofSessionDimensions(scope), from === undefined ? undefined : gte(sessions.lastEventAt, from));
  const before = (column: PgColumn): SQL | undefined => (to === undefined ? undefined : lt(column, to));
  const [runs] = await db
    .select({
      ended: sql`count(*)`.mapWith(Number),
      succeeded: sql`count(*) filter (where ${eq(sessions.status, 'succeeded')})`.mapWith(Number),
      ...spendSums(sessions),
    })
    .from(SESSIONS)
    .where(
      and(
        active,
        before(sessions.lastEventAt),
        sessions.unattended,
        inArray(sessions.status, ['succeeded', 'failed', 'lost']),
      ),
    );
  const contexts = await db
    .select({
      project: sql<string>`${sessions.project}`,
      freshTokens: median(sessions.freshTokens),
      resumedTokens: median(sessions.resumedTokens),
    })
    .from(SESSIONS)
    .where(and(active, before(sessions.startedAt)))
    .groupBy(sessions.project);
  return {
    waste: await loadWaste(db, scope),
    runs: { ...figuresOf(runs ?? NO_SPEND), ended: runs?.ended ?? 0, succeeded: runs?.succeeded ?? 0 },
    contexts,
  };
}
