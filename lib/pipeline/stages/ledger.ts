import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { pipelined } from '@/db/transaction';
import { distinctValues } from '@/lib/base/collections';
import type { PriceList } from '@/lib/costs/prices/price-list';
import type { UnattributedSpend } from '@/lib/costs/store/attribution';
import { extendSpend, priceTails, type Tail } from '@/lib/costs/store/extend';
import { deleteMessageUsage, type StoredMessages, storeMessageUsage } from '@/lib/costs/store/messages';
import { reassignOwners } from '@/lib/costs/store/owners';
import { storeReports } from '@/lib/costs/store/reports';
import { resettle } from '@/lib/costs/store/resettle';
import { writeSpend } from '@/lib/costs/store/write-spend';
import type { SessionUpdate } from './fold';
import { LONG_SESSION_EVENTS, needsFullSettle, tailOf } from './ledger-tail';

/** What `storeUsage` leaves for `settleLedgers`. */
interface Unsettled extends StoredMessages {
  touched: SessionUpdate[];
  candidates: Tail[];
  earlier: UnattributedSpend[];
}

/** Stores the token counts of messages and the totals that results report. */
export async function storeUsage(tx: Db, updates: SessionUpdate[], prices: PriceList): Promise<Unsettled> {
  const touched = updates.filter(
    (update) => update.change.usages.length + update.change.reports.length > 0 || needsFullSettle(update),
  );
  const changes = touched.map(({ change }) => change);
  const candidates = touched.flatMap((update) => tailOf(update, prices) ?? []);
  const earlier = await priceTails(tx, candidates, prices);

  const formerSharers = await deleteMessageUsage(
    tx,
    touched.flatMap(({ before, change }) =>
      before.state && change.isWhole && change.state.messageIds.hasUntrusted ? change.id : [],
    ),
  );
  const refoldedAfter = new Map(
    changes.flatMap(({ id, refold }) => (refold ? [[id, refold.start.timelineEnd.seq]] : [])),
  );
  const [messages] = await pipelined(
    storeMessageUsage(
      tx,
      changes.flatMap(({ usages }) => usages),
      refoldedAfter,
    ),
    storeReports(
      tx,
      changes.flatMap(({ reports }) => reports),
    ),
  );
  return { ...messages, conflicting: [...messages.conflicting, ...formerSharers], touched, candidates, earlier };
}

/** Turns stored usage into spend. Returns the sessions that it settled, and those of them that share messages. */
export async function settleLedgers(
  tx: Db,
  { touched, candidates, earlier, conflicting, moved }: Unsettled,
  prices: PriceList,
): Promise<{ settled: string[]; sharingIds: string[] }> {
  const sharing = touched.flatMap(({ before }) => (before.sharesMessages ? before.id : []));
  const sharingIds = await reassignOwners(tx, [...conflicting, ...sharing]);

  const settled = distinctValues([...touched.map(({ change }) => change.id), ...sharingIds]);
  const tails = candidates.filter(({ sessionId }) => !moved.has(sessionId) && !sharingIds.includes(sessionId));
  const extended = await extendSpend(tx, tails, earlier, prices);
  const resettled = await resettle(
    tx,
    settled.filter((id) => !extended.sessionIds.includes(id)),
    prices,
  );
  await writeSpend(tx, [extended, resettled], prices.version);

  const marks = touched.flatMap(({ before: { id, settlesByTurn: was }, change }) => {
    if (change.state.timelineEnd.seq < LONG_SESSION_EVENTS || extended.sessionIds.includes(id)) return [];
    return resettled.settlesByTurn(id) === was ? [] : { id, settlesByTurn: !was };
  });
  await updateRows(tx, sessions, marks, ['id']);
  return { settled, sharingIds };
}
