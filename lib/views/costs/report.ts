import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { spend, spendRollups } from '@/db/schema/ledger';
import { byText, groupBy } from '@/lib/base/collections';
import { AppError } from '@/lib/base/errors';
import { DAY, toIso } from '@/lib/base/time';
import { isTimeUnit, type Period, periodsIn } from '@/lib/costs/days';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { addSpend, isSameSpend, mapSpend, NO_SPEND, QUARTER_MS, type Spend } from '@/lib/costs/spend';
import { spendSums } from '@/lib/costs/store/rollups';
import type { Dimension } from '../dimension';
import { DIMENSIONS } from '../dimensions';
import { groupingParam, parseGrouping } from '../filters/params';
import { groupKeyOf, type SpendTable, widenToRollups } from '../filters/sql';
import { dailyRollupsSplitAt, sourceRollupsSplitAt, splitsLittle } from './daily-rollups';
import { type CostScope, inScope, SPEND_WITH_SESSIONS } from './scope';

export const groupingSchema = z.object({ groupBy: groupingParam.default('project'), thenBy: groupingParam.optional() });

export type Grouping = z.output<typeof groupingSchema>;

const subgroupSchema = costFiguresSchema.extend({ key: z.string() });

const groupSchema = subgroupSchema.extend({
  groups: z.array(subgroupSchema).optional().describe('The group split by `thenBy`, if that was given.'),
});

export type CostGroup = z.infer<typeof groupSchema>;

export const costReportSchema = z.object({
  total: costFiguresSchema,
  groups: z.array(groupSchema).describe('Periods are in order of time. Other groups come most expensive first.'),
});

export type CostReport = z.infer<typeof costReportSchema>;

type Row = Spend & { key: string; subKey: string };

const MAX_ROWS = 50_000;
const MAX_HOURLY_MS = 100 * DAY;

/** Returns the dimensions that a report filters or groups by. */
function dimensionsOf(query: CostScope & Grouping): Dimension[] {
  const grouped = [query.groupBy, query.thenBy].flatMap((by) => parseGrouping(by ?? '')?.dimension ?? []);
  return [...grouped, ...DIMENSIONS.filter(({ name }) => query[name] !== undefined)];
}

async function periodsWithSpend(db: Db, scope: CostScope, unit = ''): Promise<Period[]> {
  if (!isTimeUnit(unit)) return [];
  const bound = (aggregate: SQL): SQL<number | null> => aggregate.mapWith(spendRollups.quarter);
  const [range] = await db
    .select({ first: bound(sql`min(${spendRollups.quarter})`), last: bound(sql`max(${spendRollups.quarter})`) })
    .from(spendRollups)
    .where(inScope(spendRollups, widenToRollups(scope)));
  const [first, end] = [range?.first ?? 0, (range?.last ?? 0) + QUARTER_MS];
  if (unit === 'hour' && end - first > MAX_HOURLY_MS)
    throw new AppError('invalid_request', 'groupBy: hours can cover 100 days. Give a shorter range.');
  return periodsIn(first, end, unit, scope.timeZone);
}

function keyOf(by: string, table: SpendTable, periods: Period[]): SQL<string> {
  const grouping = parseGrouping(by);
  if (grouping) return groupKeyOf(table, grouping.dimension, grouping.key);
  const starts = sql.param(periods.map(({ at }) => toIso(at)));
  const keys = sql.param(periods.map(({ key }) => key));
  // Without the subquery, the times would be parsed again for every row.
  return sql`(${keys}::text[])[greatest(1, width_bucket(${table.quarter}, (select ${starts}::text[]::timestamptz[])))]`;
}

const rowOf = (found: Record<keyof Row, string>): Row =>
  Object.assign(
    mapSpend((field) => Number(found[field])),
    { key: found.key, subKey: found.subKey },
  );

function groupsOf(rows: Row[], field: 'key' | 'subKey', by: string, thenBy?: string): CostGroup[] {
  const groups = [...groupBy(rows, (row) => row[field])].map(([key, own]) => ({
    key,
    ...figuresOf(own.reduce(addSpend, NO_SPEND)),
    groups: thenBy === undefined ? undefined : groupsOf(own, 'subKey', thenBy),
  }));
  return groups.sort((a, b) => (isTimeUnit(by) ? 0 : b.costUsd - a.costUsd) || byText(a.key, b.key));
}

/** Returns the rows to sum, and the condition that keeps those in the scope. */
function sourceOf(table: SpendTable, query: CostScope & Grouping, periods: Period[]): { rows: SQL; where: SQL } {
  const { from, to, ...untimed } = query;
  const isHourly = query.groupBy === 'hour' || query.thenBy === 'hour';
  const boundaries = [from, to, ...periods.map(({ at }) => at)].filter((boundary) => boundary !== undefined);
  const isByProject = table === spendRollups;
  const fitsSourceRollups = dimensionsOf(query).every(({ isInSourceRollups }) => isInSourceRollups);
  if (isHourly || !(isByProject || (fitsSourceRollups && splitsLittle(boundaries))))
    return { rows: isByProject ? sql`${table}` : SPEND_WITH_SESSIONS, where: inScope(table, query) };
  const splitAt = isByProject ? dailyRollupsSplitAt : sourceRollupsSplitAt;
  return { rows: splitAt({ from, to, boundaries }), where: inScope(table, untimed) };
}

export async function costReport(db: Db, query: CostScope & Grouping): Promise<CostReport> {
  const { groupBy, thenBy } = query;
  const table = dimensionsOf(query).every(({ rollupValue }) => rollupValue) ? spendRollups : spend;
  const [periods, subPeriods] = [await periodsWithSpend(db, query, groupBy), await periodsWithSpend(db, query, thenBy)];
  const key = keyOf(groupBy, table, periods);
  const subKey = thenBy === undefined ? sql<string>`''` : keyOf(thenBy, table, subPeriods);
  const source = sourceOf(table, query, [...periods, ...subPeriods]);
  const sums = Object.entries(spendSums(table)).map(([field, total]) => sql`${total} as ${sql.identifier(field)}`);
  // The query builder would take a tenth of the time just to map a few hundred rows this wide.
  const found = await db.execute<Record<keyof Row, string>>(sql`
    select ${key} as key, ${subKey} as "subKey", ${sql.join(sums, sql`, `)} from ${source.rows}
    where ${source.where} group by 1, 2 limit ${MAX_ROWS + 1}`);
  if (found.length > MAX_ROWS)
    throw new AppError('too_large', 'A report may have 50,000 groups. Give a shorter range, or a filter.');
  // A daily rollup's row sums to zero if all of its spend belongs to the neighbouring local day.
  const rows = found.map(rowOf).filter((row) => !isSameSpend(row, NO_SPEND));
  return { total: figuresOf(rows.reduce(addSpend, NO_SPEND)), groups: groupsOf(rows, 'key', groupBy, thenBy) };
}
