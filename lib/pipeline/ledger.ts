import type { Db } from '@/db/database';
import { together } from '@/db/transaction';
import { distinctValues } from '@/lib/base/collections';
import type { PriceBook } from '@/lib/costs/prices/price-list';
import { extendSpend, priceTails, type Tail } from '@/lib/costs/store/extend';
import { type Claimed, storeClaims } from '@/lib/costs/store/messages';
import { reassignOwners } from '@/lib/costs/store/owners';
import { storeReports } from '@/lib/costs/store/reports';
import { resettle } from '@/lib/costs/store/resettle';
import { type BookedRow, book } from '@/lib/costs/store/write-spend';
import type { Pair } from './fold';
import { isRebooked, tailOf } from './ledger-tail';

/** What `storeMessages` leaves for `settleLedgers`. */
interface Unsettled extends Claimed {
  touched: Pair[];
  candidates: Tail[];
  earlier: BookedRow[];
}

export async function storeMessages(tx: Db, pairs: Pair[], prices: PriceBook): Promise<Unsettled> {
  const touched = pairs.filter(
    (pair) => pair.change.claims.length + pair.change.reports.length > 0 || isRebooked(pair),
  );
  const changes = touched.map(({ change }) => change);
  const candidates = touched.flatMap((pair) => tailOf(pair, prices) ?? []);
  const earlier = await priceTails(tx, candidates, prices);

  const refolded = new Set(changes.flatMap(({ id, refolded }) => (refolded ? id : [])));
  const [claimed] = await together(
    storeClaims(
      tx,
      changes.flatMap(({ claims }) => claims),
      refolded,
    ),
    storeReports(
      tx,
      changes.flatMap(({ reports }) => reports),
    ),
  );
  return { ...claimed, touched, candidates, earlier };
}

/** Returns the sessions whose spend may have changed, and among them those that share messages. */
export async function settleLedgers(
  tx: Db,
  { touched, candidates, earlier, contesting, moved }: Unsettled,
  prices: PriceBook,
): Promise<{ settled: string[]; kin: string[] }> {
  const sharing = touched.flatMap(({ before }) => (before.sharesMessages ? before.id : []));
  const kin = await reassignOwners(tx, [...contesting, ...sharing]);

  const settled = distinctValues([...touched.map(({ change }) => change.id), ...kin]);
  const tails = candidates.filter(({ sessionId }) => !moved.has(sessionId) && !kin.includes(sessionId));
  const others = settled.filter((id) => !tails.some(({ sessionId }) => sessionId === id));
  await book(tx, await together(extendSpend(tx, tails, earlier, prices), resettle(tx, others, prices)), prices.edition);
  return { settled, kin };
}
