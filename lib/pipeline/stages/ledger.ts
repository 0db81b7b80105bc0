import type { Db } from '@/db/database';
import { pipelined } from '@/db/transaction';
import { distinctValues } from '@/lib/base/collections';
import type { PriceList } from '@/lib/costs/prices/price-list';
import { extendSpend, priceTails, type Tail } from '@/lib/costs/store/extend';
import { deleteMessageUsage, type StoredMessages, storeMessageUsage } from '@/lib/costs/store/messages';
import { reassignOwners } from '@/lib/costs/store/owners';
import { storeReports } from '@/lib/costs/store/reports';
import { resettle } from '@/lib/costs/store/resettle';
import { type StoredSpend, writeSpend } from '@/lib/costs/store/write-spend';
import type { SessionUpdate } from './fold';
import { needsFullSettle, tailOf } from './ledger-tail';

/** What `storeUsage` leaves for `settleLedgers`. */
interface Unsettled extends StoredMessages {
  touched: SessionUpdate[];
  candidates: Tail[];
  earlier: StoredSpend[];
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
      before.state && change.refolded && change.state.messageIds.hasUntrusted ? change.id : [],
    ),
  );
  const refolded = new Set(changes.flatMap(({ id, refolded }) => (refolded ? id : [])));
  const [messages] = await pipelined(
    storeMessageUsage(
      tx,
      changes.flatMap(({ usages }) => usages),
      refolded,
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
  const others = settled.filter((id) => !tails.some(({ sessionId }) => sessionId === id));
  await writeSpend(
    tx,
    await pipelined(extendSpend(tx, tails, earlier, prices), resettle(tx, others, prices)),
    prices.version,
  );
  return { settled, sharingIds };
}
