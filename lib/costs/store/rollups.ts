import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import { add, hasKeyIn, insertRows, mergeEach, qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { incomingRows } from '@/db/incoming';
import { dailyRollups, sourceRollups, spend, spendRollups } from '@/db/schema/ledger';
import { pipelined } from '@/db/transaction';
import { byText, compoundKey, mergeBy } from '@/lib/base/collections';
import { DAY } from '@/lib/base/time';
import { addSpend, isSameSpend, mapSpend, NO_SPEND, QUARTER_MS, SPEND_FIELDS, type Spend } from '../spend';
import { addToSourceRollups } from './source-rollups';

type Row = typeof spend.$inferSelect;

const LEVELS = [
  { table: spendRollups, time: 'quarter', lengthMs: QUARTER_MS },
  { table: dailyRollups, time: 'day', lengthMs: DAY },
] as const;

type Level = (typeof LEVELS)[number];

interface Difference<Place> {
  place: Place;
  spend: Spend;
}

const startOf = (at: number, lengthMs: number): number => Math.floor(at / lengthMs) * lengthMs;

function differencesBy<Place extends object>(
  placeOf: (row: Row) => Place,
  removed: Row[],
  added: Row[],
): Difference<Place>[] {
  const signed = (row: Row, sign: 1 | -1): Difference<Place> & { key: string } => {
    const place = placeOf(row);
    return { key: compoundKey(...Object.values(place)), place, spend: mapSpend((field) => sign * row[field]) };
  };
  return (
    mergeBy(
      [...removed.map((row) => signed(row, -1)), ...added.map((row) => signed(row, 1))],
      ({ key }) => key,
      (a, b) => ({ ...a, spend: addSpend(a.spend, b.spend) }),
    )
      .filter(({ spend }) => !isSameSpend(spend, NO_SPEND))
      // Rows are always locked in this order, so that transactions wait for each other and do not deadlock.
      .sort((a, b) => byText(a.key, b.key))
  );
}

const shrunkPlaces = <Place>(differences: Difference<Place>[]): Place[] =>
  differences.filter(({ spend }) => SPEND_FIELDS.every((field) => spend[field] <= 0)).map(({ place }) => place);

async function deleteEmpty(tx: Db, table: Level['table'] | typeof sourceRollups, places: object[]): Promise<void> {
  if (places.length > 0)
    await tx.delete(table).where(and(hasKeyIn(table, places), ...SPEND_FIELDS.map((field) => eq(table[field], 0))));
}

async function adjust(tx: Db, { table, time, lengthMs }: Level, removed: Row[], added: Row[]): Promise<void> {
  const differences = differencesBy(
    ({ quarter, project, model }) => ({ [time]: startOf(quarter, lengthMs), project, model }),
    removed,
    added,
  );
  await insertRows<PgTable>(
    tx,
    table,
    differences.map(({ place, spend }) => ({ ...place, ...spend })),
    { on: [time, 'project', 'model'], merge: mergeEach(SPEND_FIELDS, add) },
  );
  await deleteEmpty(tx, table, shrunkPlaces(differences));
}

async function adjustBySource(tx: Db, removed: Row[], added: Row[]): Promise<void> {
  const differences = differencesBy(
    ({ quarter, project, model, sourceId }) => ({ quarter: startOf(quarter, DAY), project, model, sourceId }),
    removed,
    added,
  );
  if (differences.length === 0) return;
  const rows = differences.map(({ place, spend }) => ({ ...place, ...spend }));
  await tx.execute(addToSourceRollups(incomingRows(spend, rows)));
  const shrunk = shrunkPlaces(differences).map(({ quarter, project, model }) => ({ day: quarter, project, model }));
  await deleteEmpty(tx, sourceRollups, shrunk);
}

export async function adjustRollups(tx: Db, removed: Row[], added: Row[]): Promise<void> {
  await pipelined(...LEVELS.map((level) => adjust(tx, level, removed, added)), adjustBySource(tx, removed, added));
}

export function spendSums(table: Record<keyof Spend, PgColumn>): Record<keyof Spend, SQL<number>> {
  return mapSpend((field) => sql`coalesce(sum(${qualified(table[field])}), 0)`.mapWith(Number));
}
