import { add, hasKeyIn, insertRows, mergeEach, replace, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { pipelined } from '@/db/transaction';
import { compoundKey } from '@/lib/base/collections';
import type { SpendRow } from '../ledger/settle';
import { addSpend, isSameSpend, NO_SPEND, SPEND_FIELDS, subtractSpend } from '../spend';
import type { UnattributedSpend } from './attribution';
import { adjustRollups } from './rollups';

export type StoredSpend = typeof spend.$inferSelect;

export function toStoredSpend(
  row: SpendRow,
  sessionId: string,
  project: string,
  isSubscribed: boolean,
): UnattributedSpend {
  return { sessionId, project, ...row, subscriptionNanos: isSubscribed ? row.costNanos : 0 };
}

export const placeOf = ({ sessionId, run, quarter, model }: UnattributedSpend): string =>
  compoundKey(sessionId, run, quarter, model);

export const byPlace = <Row extends UnattributedSpend>(rows: Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [placeOf(row), row]));

function differingFrom(others: Map<string, StoredSpend>, rows: StoredSpend[]): StoredSpend[] {
  return rows.filter((row) => {
    const other = others.get(placeOf(row));
    return !other || other.project !== row.project || other.sourceId !== row.sourceId || !isSameSpend(other, row);
  });
}

/** Stored rows of these sessions' spend, and the rows that replace them. */
export interface SpendChange {
  sessionIds: string[];
  before: StoredSpend[];
  after: StoredSpend[];
}

export const NO_SPEND_CHANGE: SpendChange = { sessionIds: [], before: [], after: [] };

/**
 * Writes the rows, and adjusts the sessions' totals and the rollups. Calling it twice in one transaction can deadlock.
 */
export async function writeSpend(tx: Db, changes: SpendChange[], priceVersion: string): Promise<void> {
  const before = changes.flatMap((one) => one.before);
  const after = changes.flatMap((one) => one.after);
  const kept = byPlace(after);
  const [removed, added] = [differingFrom(kept, before), differingFrom(byPlace(before), after)];
  const gone = removed
    .filter((row) => !kept.has(placeOf(row)))
    .map(({ sessionId, run, quarter, model }) => ({ sessionId, run, quarter, model }));
  const differences = new Map(changes.flatMap(({ sessionIds }) => sessionIds).map((id) => [id, NO_SPEND]));
  for (const row of added) differences.set(row.sessionId, addSpend(differences.get(row.sessionId) ?? NO_SPEND, row));
  for (const row of removed)
    differences.set(row.sessionId, subtractSpend(differences.get(row.sessionId) ?? NO_SPEND, row));
  await pipelined(
    gone.length > 0 && tx.delete(spend).where(hasKeyIn(spend, gone)),
    insertRows(tx, spend, added, {
      on: ['sessionId', 'run', 'quarter', 'model'],
      merge: mergeEach(['project', 'sourceId', ...SPEND_FIELDS], replace),
    }),
    updateRows(
      tx,
      sessions,
      [...differences].map(([id, difference]) => ({ id, priceVersion, ...difference })),
      ['id'],
      mergeEach(SPEND_FIELDS, add),
    ),
    adjustRollups(tx, removed, added),
  );
}
