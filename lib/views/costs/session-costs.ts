import { and, desc, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf, qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { type CostFigures, costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { NO_SPEND, type Spend } from '@/lib/costs/spend';
import { spendSums } from '@/lib/costs/store/rollups';
import { pageSchema } from '@/lib/query/page-schema';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import type { ReadContext } from '@/lib/query/read-context';
import { type Exclusion, isNotExcluded } from '../filters/exclusion';
import { loadSummariesOf, type SessionSummary, sessionSummarySchema } from '../sessions/summary';
import { type DollarField, fieldOf, isPart, MEASURES } from './measures';
import { runsCountedBy, SPEND_WITH_RUNS } from './outcomes';
import { costReport } from './report';
import { type CostScope, inScope } from './scope';

export const measureSchema = z.object({
  measure: z.enum(MEASURES).default('all'),
  basis: z.enum(['reported', 'list']).default('reported'),
});

export type SessionCostQuery = CostScope & z.output<typeof measureSchema> & Exclusion;

/** The cost figures count only the part of the session's spend that is within the range and the filters. */
const sessionCostSchema = costFiguresSchema.extend({ session: sessionSummarySchema });

export type SessionCost = z.infer<typeof sessionCostSchema>;

export const sessionCostPageSchema = pageSchema(sessionCostSchema).extend({
  total: costFiguresSchema.describe('The sum over all pages.'),
});

export type SessionCostPage = z.infer<typeof sessionCostPageSchema>;

const COLUMNS: Record<DollarField, keyof Spend> = {
  costUsd: 'costNanos',
  listCostUsd: 'listNanos',
  carriedUsd: 'carriedNanos',
  cacheExpiredUsd: 'expiredNanos',
  cacheBrokenUsd: 'brokenNanos',
  subagentUsd: 'subagentNanos',
};

type MeasureQuery = Omit<SessionCostQuery, 'basis'>;

const conditionOf = (query: MeasureQuery): SQL | undefined =>
  and(inScope(spend, query), runsCountedBy(query.measure), isNotExcluded(query));

export async function totalOfSessionCosts(db: Db, query: MeasureQuery): Promise<CostFigures> {
  if (!runsCountedBy(query.measure) && !query.except)
    return (await costReport(db, { ...query, groupBy: 'model' })).total;
  const [sums = NO_SPEND] = await db.select(spendSums(spend)).from(SPEND_WITH_RUNS).where(conditionOf(query));
  return figuresOf(sums);
}

type Ranked = Spend & { id: string };

async function rank(
  db: Db,
  query: SessionCostQuery & PageQuery,
  column: keyof Spend,
  among?: string[],
): Promise<Ranked[]> {
  const amount = sql`sum(${spend[column]})`;
  const after = decodeCursor(query.cursor, z.tuple([z.int(), z.string()]));
  // Sessions are ranked by one sum first, so that the other sums are computed only for those on the page.
  const costliest = db
    .select({ id: sql`${qualified(spend.sessionId)}` })
    .from(SPEND_WITH_RUNS)
    .where(and(conditionOf(query), among && isAnyOf(spend.sessionId, among)))
    .groupBy(spend.sessionId)
    .having(
      and(
        isPart(query.measure) ? sql`${amount} > 0` : undefined,
        after && sql`(${amount}, ${spend.sessionId}) < (${after[0]}::numeric, ${after[1]})`,
      ),
    )
    .orderBy(desc(amount), desc(spend.sessionId))
    .limit(query.limit + 1);
  return db
    .select({ id: sql<string>`${qualified(spend.sessionId)}`, ...spendSums(spend) })
    .from(SPEND_WITH_RUNS)
    .where(and(conditionOf(query), sql`${spend.sessionId} = any(array(${costliest}))`))
    .groupBy(spend.sessionId)
    .orderBy(desc(amount), desc(spend.sessionId));
}

/** The shortcut below ranks this many sessions for each row of the page. */
const CANDIDATES_PER_ROW = 20;

/**
 * Tries a shortcut that ranks only the sessions with the highest total cost. No session can spend more within the scope
 * than its total, so the result is exact if every row beats the lowest of those totals. Otherwise it returns undefined.
 */
async function rankAmongCostliest(db: Db, query: SessionCostQuery & PageQuery): Promise<Ranked[] | undefined> {
  const costliest = await db
    .select({ id: sessions.id, costNanos: sessions.costNanos })
    .from(sessions)
    .orderBy(desc(sessions.costNanos))
    .limit(CANDIDATES_PER_ROW * query.limit);
  const rows = await rank(
    db,
    query,
    'costNanos',
    costliest.map(({ id }) => id),
  );
  return (rows[query.limit]?.costNanos ?? 0) > (costliest.at(-1)?.costNanos ?? 0) ? rows : undefined;
}

/** Returns the most expensive session first. */
export async function listSessionCosts(
  db: Db,
  query: SessionCostQuery & PageQuery,
  readContext: ReadContext,
): Promise<Page<SessionCost>> {
  const column = COLUMNS[fieldOf(query.measure, query.basis)];
  const rows = (column === 'costNanos' && (await rankAmongCostliest(db, query))) || (await rank(db, query, column));
  const summaries = await loadSummariesOf(
    db,
    rows.map(({ id }) => id),
    readContext,
  );
  const byId = new Map(summaries.map((session) => [session.id, session]));
  return pageOf(
    rows,
    query.limit,
    (row) => ({ ...figuresOf(row), session: byId.get(row.id) as SessionSummary }),
    (row) => [row[column], row.id],
  );
}
