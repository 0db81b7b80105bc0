import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { together } from '@/db/transaction';
import { settle } from '../ledger/settle';
import type { PriceBook } from '../prices/price-list';
import { loadLedgers } from './load-ledgers';
import { type Booking, bookedRow, NO_BOOKING } from './write-spend';

const SUBSCRIBED_RUNS = sql<number[]>`to_jsonb(array(
  select number from ${runs} where session_id = ${sessions}.id and subscription))`;

/** Works out these sessions' spend afresh. The caller holds their locks. */
export async function resettle(tx: Db, sessionIds: string[], { prices }: PriceBook): Promise<Booking> {
  if (sessionIds.length === 0) return NO_BOOKING;
  const [found, before, ledgerOf] = await together(
    tx
      .select({ id: sessions.id, project: sessions.project, subscribedRuns: SUBSCRIBED_RUNS })
      .from(sessions)
      .where(isAnyOf(sessions.id, sessionIds)),
    tx.select().from(spend).where(isAnyOf(spend.sessionId, sessionIds)),
    loadLedgers(tx, sessionIds, prices),
  );
  const after = found.flatMap(({ id, project, subscribedRuns }) =>
    settle(ledgerOf(id), prices).map((row) => bookedRow(row, id, project, subscribedRuns.includes(row.run))),
  );
  return { sessionIds, before, after };
}
