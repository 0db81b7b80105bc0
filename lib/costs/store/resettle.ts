import { sql } from 'drizzle-orm';
import { hasKeyIn, insertRows, isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { settle } from '../ledger/settle';
import type { PriceBook } from '../prices/book';
import { addSpend, NO_SPEND, SPEND_FIELDS } from '../spend';
import { loadLedgers } from './load-ledgers';
import { adjustRollups } from './rollups';

type Row = typeof spend.$inferSelect;

const SUBSCRIBED_RUNS = sql<number[]>`to_jsonb(array(
  select number from ${runs} where session_id = ${sessions}.id and subscription))`;

const signatureOf = (row: Row): string =>
  JSON.stringify([
    row.sessionId,
    row.run,
    row.quarter,
    row.model,
    row.project,
    ...SPEND_FIELDS.map((field) => row[field]),
  ]);

function missingFrom(others: Row[], rows: Row[]): Row[] {
  const signatures = new Set(others.map(signatureOf));
  return rows.filter((row) => !signatures.has(signatureOf(row)));
}

/** Works out these sessions' spend afresh and books the difference. The caller holds their locks. */
export async function resettle(tx: Db, sessionIds: string[], { prices, edition }: PriceBook): Promise<void> {
  if (sessionIds.length === 0) return;
  const found = await tx
    .select({
      id: sessions.id,
      project: sessions.project,
      subscribedRuns: SUBSCRIBED_RUNS,
      sharesMessages: sessions.sharesMessages,
    })
    .from(sessions)
    .where(isAnyOf(sessions.id, sessionIds));
  const ledgerOf = await loadLedgers(tx, found, prices);
  const settled = found.map(({ id, project, subscribedRuns }) => ({
    id,
    rows: settle(ledgerOf(id), prices).map((row) => ({
      ...row,
      sessionId: id,
      project,
      subscriptionNanos: subscribedRuns.includes(row.run) ? row.costNanos : 0,
    })),
  }));

  const before = await tx.select().from(spend).where(isAnyOf(spend.sessionId, sessionIds));
  const after = settled.flatMap(({ rows }) => rows);
  const removed = missingFrom(after, before);
  const added = missingFrom(before, after);
  if (removed.length > 0) {
    await tx.delete(spend).where(
      hasKeyIn(
        spend,
        removed.map(({ sessionId, run, quarter, model }) => ({ sessionId, run, quarter, model })),
      ),
    );
  }
  await insertRows(tx, spend, added);
  await updateRows(
    tx,
    sessions,
    settled.map(({ id, rows }) => ({ id, priceEdition: edition, ...rows.reduce(addSpend, NO_SPEND) })),
    ['id'],
  );
  await adjustRollups(tx, removed, added);
}
