import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { pipelined } from '@/db/transaction';
import { settlesByTurn } from '../ledger/by-turn';
import { settle } from '../ledger/settle';
import type { PriceList } from '../prices/price-list';
import { loadAttribution } from './attribution';
import { loadLedgers } from './load-ledgers';
import { NO_SPEND_CHANGE, type SpendChange, toStoredSpend } from './write-spend';

const SUBSCRIBED_RUNS = sql<number[]>`to_jsonb(array(
  select number from ${runs} where session_id = ${sessions}.id and subscription))`;

const selectSessions = preparedForIds((db, ids) =>
  db
    .select({ id: sessions.id, project: sessions.project, subscribedRuns: SUBSCRIBED_RUNS })
    .from(sessions)
    .where(isAnyOf(sessions.id, ids)),
);

const selectSpend = preparedForIds((db, ids) => db.select().from(spend).where(isAnyOf(spend.sessionId, ids)));

interface Resettled extends SpendChange {
  /** Returns true if the session's next turn may be settled alone. */
  settlesByTurn(sessionId: string): boolean;
}

/** Computes these sessions' spend from their whole ledgers. The caller must have locked the sessions. */
export async function resettle(tx: Db, sessionIds: string[], { prices }: PriceList): Promise<Resettled> {
  if (sessionIds.length === 0) return { ...NO_SPEND_CHANGE, settlesByTurn: () => false };
  const [found, before, ledgerOf, attribute] = await pipelined(
    selectSessions(tx, sessionIds),
    selectSpend(tx, sessionIds),
    loadLedgers(tx, sessionIds, prices),
    loadAttribution(tx, sessionIds),
  );
  const after = found.flatMap(({ id, project, subscribedRuns }) =>
    settle(ledgerOf(id), prices).map((row) => toStoredSpend(row, id, project, subscribedRuns.includes(row.run))),
  );
  const byTurn = (id: string): boolean => ledgerOf(id).messages.length > 0 && settlesByTurn(ledgerOf(id));
  return { sessionIds, before, after: attribute(after, before), settlesByTurn: byTurn };
}
