import { and, desc, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { RULES } from '@/lib/alerts/rules/catalogue';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import { loadSummaries, type SessionSummary } from '@/lib/sessions/read/summary';
import { type CostFigures, figuresOf } from '../figures';
import { NO_SPEND, type Spend } from '../spend';
import { spendSums } from '../store/rollups';
import { type DollarField, fieldOf, isPart, MEASURES } from './measures';
import { type CostScope, inScope, SPEND_WITH_SESSIONS } from './scope';

export const measureSchema = z.object({
  measure: z.enum(MEASURES).default('all'),
  basis: z.enum(['reported', 'list']).default('reported'),
});

export type SpenderQuery = CostScope & z.output<typeof measureSchema>;

/** A session, with only that part of its spend which the scope covers. */
export interface Spender extends CostFigures {
  session: SessionSummary;
}

const COLUMNS: Record<DollarField, keyof Spend> = {
  costUsd: 'costNanos',
  listCostUsd: 'listNanos',
  carriedUsd: 'carriedNanos',
  cacheExpiredUsd: 'expiredNanos',
  cacheBrokenUsd: 'brokenNanos',
  subagentUsd: 'subagentNanos',
};

/** Null for a session that is none of these. A person's long session is not wasted because its last request failed. */
export const WASTE = sql<string | null>`case
  when not ${sessions.unattended} then null
  when ${sessions.status} in ('failed', 'lost') then ${sessions.status}
  when ${sessions.longestStreak} >= ${RULES.looping.thresholds.calls.default} then 'looped' end`;

function conditionOf(query: SpenderQuery): SQL | undefined {
  const { measure } = query;
  return and(inScope(spend, query), measure === 'all' || isPart(measure) ? undefined : sql`${WASTE} = ${measure}`);
}

export async function totalOfSpenders(db: Db, query: SpenderQuery): Promise<CostFigures> {
  const [sums = NO_SPEND] = await db.select(spendSums(spend)).from(SPEND_WITH_SESSIONS).where(conditionOf(query));
  return figuresOf(sums);
}

/** Dearest first. */
export async function listSpenders(db: Db, query: SpenderQuery & PageQuery, now: number): Promise<Page<Spender>> {
  const column = COLUMNS[fieldOf(query.measure, query.basis)];
  const amount = sql`sum(${spend[column]})`;
  const after = decodeCursor(query.cursor, z.tuple([z.int(), z.string()]));
  const rows = await db
    .select({ id: sql<string>`${spend.sessionId}`, ...spendSums(spend) })
    .from(SPEND_WITH_SESSIONS)
    .where(conditionOf(query))
    .groupBy(spend.sessionId)
    .having(
      and(
        isPart(query.measure) ? sql`${amount} > 0` : undefined,
        after && sql`(${amount}, ${spend.sessionId}) < (${after[0]}::numeric, ${after[1]})`,
      ),
    )
    .orderBy(desc(amount), desc(spend.sessionId))
    .limit(query.limit + 1);
  const summaries = await loadSummaries(
    db,
    {
      where: isAnyOf(
        sessions.id,
        rows.map(({ id }) => id),
      ),
      orderBy: [],
      limit: rows.length,
    },
    now,
  );
  const byId = new Map(summaries.map((session) => [session.id, session]));
  return pageOf(
    rows,
    query.limit,
    (row) => ({ ...figuresOf(row), session: byId.get(row.id) as SessionSummary }),
    (row) => [row[column], row.id],
  );
}
