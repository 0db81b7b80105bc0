import { and, eq, gte, lt, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { spendRollups } from '@/db/schema/ledger';
import { byText, groupBy } from '@/lib/group';
import { type DayStart, daysIn } from '../days';
import { type CostFigures, figuresOf } from '../figures';
import { addSpend, NO_SPEND, QUARTER_MS, type Spend } from '../spend';
import { spendSums } from '../store/rollups';

export const GROUPINGS = ['project', 'model', 'day'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface CostQuery {
  groupBy: Grouping;
  /** Splits each group further. */
  thenBy?: Grouping;
  from?: number;
  to?: number;
  timeZone: string;
  project?: string;
}

export interface CostGroup extends CostFigures {
  key: string;
  groups?: CostGroup[];
}

export interface CostReport {
  total: CostFigures;
  groups: CostGroup[];
}

type Row = Spend & { key: string; subKey: string };

/** A quarter hour belongs to the range in which it begins, so adjacent ranges never count one twice. */
function conditionOf({ from, to, project }: CostQuery): SQL | undefined {
  return and(
    from === undefined ? undefined : gte(spendRollups.quarter, from),
    to === undefined ? undefined : lt(spendRollups.quarter, to),
    project === undefined ? undefined : eq(spendRollups.project, project),
  );
}

async function daysWithSpend(db: Db, query: CostQuery): Promise<DayStart[]> {
  const bound = (aggregate: SQL): SQL<number | null> => aggregate.mapWith(spendRollups.quarter);
  const [range] = await db
    .select({ first: bound(sql`min(${spendRollups.quarter})`), last: bound(sql`max(${spendRollups.quarter})`) })
    .from(spendRollups)
    .where(conditionOf(query));
  return daysIn(range?.first ?? 0, (range?.last ?? 0) + QUARTER_MS, query.timeZone);
}

function keyOf(grouping: Grouping, days: DayStart[]): SQL<string> {
  if (grouping !== 'day') return sql`${spendRollups[grouping]}`;
  const starts = sql.param(days.map(({ at }) => new Date(at).toISOString()));
  const names = sql.param(days.map(({ day }) => day));
  return sql`(${names}::text[])[greatest(1, width_bucket(${spendRollups.quarter}, ${starts}::text[]::timestamptz[]))]`;
}

function groupsOf(rows: Row[], by: 'key' | 'subKey', grouping: Grouping, thenBy?: Grouping): CostGroup[] {
  const groups = [...groupBy(rows, (row) => row[by])].map(([key, own]) => ({
    key,
    ...figuresOf(own.reduce(addSpend, NO_SPEND)),
    groups: thenBy && groupsOf(own, 'subKey', thenBy),
  }));
  return groups.sort((a, b) => (grouping === 'day' ? 0 : b.costUsd - a.costUsd) || byText(a.key, b.key));
}

export async function costReport(db: Db, query: CostQuery): Promise<CostReport> {
  const { groupBy, thenBy } = query;
  const days = groupBy === 'day' || thenBy === 'day' ? await daysWithSpend(db, query) : [];
  const rows = await db
    .select({ key: keyOf(groupBy, days), subKey: keyOf(thenBy ?? groupBy, days), ...spendSums(spendRollups) })
    .from(spendRollups)
    .where(conditionOf(query))
    .groupBy(sql`1`, sql`2`);
  return { total: figuresOf(rows.reduce(addSpend, NO_SPEND)), groups: groupsOf(rows, 'key', groupBy, thenBy) };
}
