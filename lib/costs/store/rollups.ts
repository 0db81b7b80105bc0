import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { add, hasKeyIn, insertRows, mergeEach, qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spendRollups } from '@/db/schema/ledger';
import { byText, compoundKey, mergeBy } from '@/lib/group';
import { addSpend, isSameSpend, mapSpend, NO_SPEND, SPEND_FIELDS, type Spend } from '../spend';

type Rollup = typeof spendRollups.$inferSelect;

const keyOf = (row: Rollup): string => compoundKey(row.quarter, row.project, row.model);

function signed({ quarter, project, model, ...figures }: Rollup, sign: 1 | -1): Rollup {
  return { quarter, project, model, ...mapSpend((field) => sign * figures[field]) };
}

export async function adjustRollups(tx: Db, removed: Rollup[], added: Rollup[]): Promise<void> {
  const changes = [...removed.map((row) => signed(row, -1)), ...added.map((row) => signed(row, 1))];
  const differences = mergeBy(changes, keyOf, (a, b) => ({ ...a, ...addSpend(a, b) }))
    .filter((row) => !isSameSpend(row, NO_SPEND))
    // In one order everywhere, so that transactions queue rather than deadlock.
    .sort((a, b) => byText(keyOf(a), keyOf(b)));
  await insertRows(tx, spendRollups, differences, {
    on: ['quarter', 'project', 'model'],
    merge: mergeEach(SPEND_FIELDS, add),
  });

  const shrunk = differences.filter((row) => SPEND_FIELDS.every((field) => row[field] <= 0));
  if (shrunk.length === 0) return;
  const keys = shrunk.map(({ quarter, project, model }) => ({ quarter, project, model }));
  await tx
    .delete(spendRollups)
    .where(and(hasKeyIn(spendRollups, keys), ...SPEND_FIELDS.map((field) => eq(spendRollups[field], 0))));
}

export function spendSums(table: Record<keyof Spend, PgColumn>): Record<keyof Spend, SQL<number>> {
  return mapSpend((field) => sql`coalesce(sum(${qualified(table[field])}), 0)`.mapWith(Number));
}
