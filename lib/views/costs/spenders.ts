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
import { loadSummariesOf, type SessionSummary, sessionSummarySchema } from '../sessions/summary';
import { type DollarField, fieldOf, isPart, MEASURES } from './measures';
import { ofMeasure, SPEND_WITH_RUNS } from './outcomes';
import { costReport } from './report';
import { type CostScope, inScope } from './scope';

export const measureSchema = z.object({
  measure: z.enum(MEASURES).default('all'),
  basis: z.enum(['reported', 'list']).default('reported'),
});

export type SpenderQuery = CostScope & z.output<typeof measureSchema>;

/** The cost figures count only the part of the session's spend that is within the range and the filters. */
const spenderSchema = costFiguresSchema.extend({ session: sessionSummarySchema });

export type Spender = z.infer<typeof spenderSchema>;

export const spenderPageSchema = pageSchema(spenderSchema).extend({
  total: costFiguresSchema.describe('The sum over all pages.'),
});

export type SpenderPage = z.infer<typeof spenderPageSchema>;

const COLUMNS: Record<DollarField, keyof Spend> = {
  costUsd: 'costNanos',
  listCostUsd: 'listNanos',
  carriedUsd: 'carriedNanos',
  cacheExpiredUsd: 'expiredNanos',
  cacheBrokenUsd: 'brokenNanos',
  subagentUsd: 'subagentNanos',
};

type Measured = Omit<SpenderQuery, 'basis'>;

const conditionOf = (query: Measured): SQL | undefined => and(inScope(spend, query), ofMeasure(query.measure));

export async function totalOfSpenders(db: Db, query: Measured): Promise<CostFigures> {
  if (!ofMeasure(query.measure)) return (await costReport(db, { ...query, groupBy: 'model' })).total;
  const [sums = NO_SPEND] = await db.select(spendSums(spend)).from(SPEND_WITH_RUNS).where(conditionOf(query));
  return figuresOf(sums);
}

type Ranked = Spend & { id: string };

async function rank(db: Db, query: SpenderQuery & PageQuery, column: keyof Spend, among?: string[]): Promise<Ranked[]> {
  const amount = sql`sum(${spend[column]})`;
  const after = decodeCursor(query.cursor, z.tuple([z.int(), z.string()]));
  // Ranked by one sum, so that the twenty others are made only for the page.
  const dearest = db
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
    .where(and(conditionOf(query), sql`${spend.sessionId} = any(array(${dearest}))`))
    .groupBy(spend.sessionId)
    .orderBy(desc(amount), desc(spend.sessionId));
}

/** How many of the dearest sessions of all are tried for each that is wanted. */
const TRIED_FOR_EACH = 20;

/** No part of a session costs more than the whole, so if these fill the page with more than any other has, they are it. */
async function rankAmongDearest(db: Db, query: SpenderQuery & PageQuery): Promise<Ranked[] | undefined> {
  const dearest = await db
    .select({ id: sessions.id, costNanos: sessions.costNanos })
    .from(sessions)
    .orderBy(desc(sessions.costNanos))
    .limit(TRIED_FOR_EACH * query.limit);
  const rows = await rank(
    db,
    query,
    'costNanos',
    dearest.map(({ id }) => id),
  );
  return (rows[query.limit]?.costNanos ?? 0) > (dearest.at(-1)?.costNanos ?? 0) ? rows : undefined;
}

/** Dearest first. */
export async function listSpenders(
  db: Db,
  query: SpenderQuery & PageQuery,
  readContext: ReadContext,
): Promise<Page<Spender>> {
  const column = COLUMNS[fieldOf(query.measure, query.basis)];
  const rows = (column === 'costNanos' && (await rankAmongDearest(db, query))) || (await rank(db, query, column));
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
