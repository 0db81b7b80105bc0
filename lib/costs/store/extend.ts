// A message that no result has reported yet adds its own price to its own quarter hour, and changes nothing else. So
// most events need only the session's latest quarter hours to be read, however long the session is.
import { and, gte, sql } from 'drizzle-orm';
import { hasKeyIn, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { incomingRows } from '@/db/incoming';
import { messages, spend } from '@/db/schema/ledger';
import { groupBy } from '@/lib/base/collections';
import { NO_INHERITANCE } from '../ledger/saved-totals';
import { settle } from '../ledger/settle';
import type { PriceList } from '../prices/price-list';
import { mergeSpend, NO_SPEND, subtractSpend } from '../spend';
import { loadMessages } from './load-ledgers';
import { byPlace, NO_SPEND_CHANGE, placeOf, type SpendChange, type StoredSpend, toStoredSpend } from './write-spend';

/** The end of a session's ledger, to which messages that no result has reported are about to be added. */
export interface Tail {
  sessionId: string;
  project: string;
  isSubscribed: boolean;
  /** The segment that has no result yet, or null in a session that only a transcript shows. */
  segment: number | null;
  /** The start of a quarter hour. */
  from: number;
}

/** Prices the messages that are now in these tails. */
export async function priceTails(tx: Db, tails: Tail[], { prices }: PriceList): Promise<StoredSpend[]> {
  if (tails.length === 0) return [];
  const starts = incomingRows(
    messages,
    tails.map(({ sessionId, from }) => ({ sessionId, at: from })),
  );
  const isInTail = and(
    isAnyOf(
      messages.sessionId,
      tails.map(({ sessionId }) => sessionId),
    ),
    // This looser bound lets Postgres use the index.
    gte(messages.at, Math.min(...tails.map(({ from }) => from))),
    sql`exists (select from (${starts}) as tail where tail.session_id = ${messages.sessionId} and tail.at <= ${messages.at})`,
  );
  const groups = groupBy(await loadMessages(tx, isInTail, prices), ({ sessionId }) => sessionId);
  return tails.flatMap(({ sessionId, project, isSubscribed, segment }) => {
    const own = groups.get(sessionId)?.filter((group) => group.segment === segment) ?? [];
    return settle({ messages: own, reports: [], inheritance: NO_INHERITANCE }, prices).map((row) =>
      toStoredSpend(row, sessionId, project, isSubscribed),
    );
  });
}

/** Adds what the tails have gained since `priceTails` gave `earlier`. */
export async function extendSpend(
  tx: Db,
  tails: Tail[],
  earlier: StoredSpend[],
  prices: PriceList,
): Promise<SpendChange> {
  const now = await priceTails(tx, tails, prices);
  if (now.length === 0) return NO_SPEND_CHANGE;
  const keys = now.map(({ sessionId, run, quarter, model }) => ({ sessionId, run, quarter, model }));
  const before = await tx.select().from(spend).where(hasKeyIn(spend, keys));
  const [stored, was] = [byPlace(before), byPlace(earlier)];
  const after = now.map((row) => {
    const { estimated, unpriced } = row;
    const gain = { ...subtractSpend(row, was.get(placeOf(row)) ?? NO_SPEND), estimated, unpriced };
    return { ...row, ...mergeSpend(stored.get(placeOf(row)) ?? NO_SPEND, gain) };
  });
  return { sessionIds: tails.map(({ sessionId }) => sessionId), before, after };
}
