import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import { add, hasKeyIn, insertRows, mergeEach, qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { dailyRollups, spendRollups } from '@/db/schema/ledger';
import { pipelined } from '@/db/transaction';
import { byText, compoundKey, mergeBy } from '@/lib/base/collections';
import { DAY } from '@/lib/base/time';
import { addSpend, isSameSpend, mapSpend, NO_SPEND, QUARTER_MS, SPEND_FIELDS, type Spend } from '../spend';

type Rollup = typeof spendRollups.$inferSelect;

const LEVELS = [
  { table: spendRollups, time: 'quarter', lengthMs: QUARTER_MS },
  { table: dailyRollups, time: 'day', lengthMs: DAY },
] as const;

type Level = (typeof LEVELS)[number];

async function adjust(tx: Db, { table, time, lengthMs }: Level, removed: Rollup[], added: Rollup[]): Promise<void> {
  const signed = (row: Rollup, sign: 1 | -1): { key: string; place: object; spend: Spend } => {
    const place = { [time]: Math.floor(row.quarter / lengthMs) * lengthMs, project: row.project, model: row.model };
    return { key: compoundKey(...Object.values(place)), place, spend: mapSpend((field) => sign * row[field]) };
  };
  const differences = mergeBy(
    [...removed.map((row) => signed(row, -1)), ...added.map((row) => signed(row, 1))],
    ({ key }) => key,
    (a, b) => ({ ...a, spend: addSpend(a.spend, b.spend) }),
  )
    .filter(({ spend }) => !isSameSpend(spend, NO_SPEND))
    // Rows are always locked in this order, so that transactions wait for each other and do not deadlock.
    .sort((a, b) => byText(a.key, b.key));
  await insertRows<PgTable>(
    tx,
    table,
    differences.map(({ place, spend }) => ({ ...place, ...spend })),
    { on: [time, 'project', 'model'], merge: mergeEach(SPEND_FIELDS, add) },
  );

  const shrunk = differences.flatMap(({ place, spend }) =>
    SPEND_FIELDS.every((field) => spend[field] <= 0) ? place : [],
  );
  if (shrunk.length > 0)
    await tx.delete(table).where(and(hasKeyIn(table, shrunk), ...SPEND_FIELDS.map((field) => eq(table[field], 0))));
}

export async function adjustRollups(tx: Db, removed: Rollup[], added: Rollup[]): Promise<void> {
  await pipelined(...LEVELS.map((level) => adjust(tx, level, removed, added)));
}

export function spendSums(table: Record<keyof Spend, PgColumn>): Record<keyof Spend, SQL<number>> {
  return mapSpend((field) => sql`coalesce(sum(${qualified(table[field])}), 0)`.mapWith(Number));
}
