// A message that no result has reported yet adds its own price to its own quarter hour, and a result usually settles only
// its own turn. So most events need only the end of the session's ledger to be read, however long the session is.
import { and, eq, gte, or, type SQL } from 'drizzle-orm';
import { hasKeyIn } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages, quarterOfMessage, segmentOfMessage, spend } from '@/db/schema/ledger';
import { pipelined } from '@/db/transaction';
import { groupBy } from '@/lib/base/collections';
import { toIso } from '@/lib/base/time';
import { settlesByTurn } from '../ledger/by-turn';
import type { MessageGroup } from '../ledger/ledger';
import { NO_INHERITANCE } from '../ledger/saved-totals';
import { settle } from '../ledger/settle';
import type { Report } from '../ledger/shares';
import type { PriceList } from '../prices/price-list';
import { mergeSpend, NO_SPEND, subtractSpend } from '../spend';
import { loadAttribution, type UnattributedSpend } from './attribution';
import { loadMessages } from './load-ledgers';
import { byPlace, NO_SPEND_CHANGE, placeOf, type SpendChange, toStoredSpend } from './write-spend';

/** The end of a session's ledger, to which a batch is about to add. */
export interface Tail {
  sessionId: string;
  project: string;
  isSubscribed: boolean;
  /** The segment that has no result yet, or null in a session that only a transcript shows. */
  segment: number | null;
  /** The start of the first quarter hour that gains a message. */
  from: number;
  /** The batch's results. With any, the tail is the whole segment and those after it. */
  reports: Report[];
}

function isIn({ sessionId, segment, from, reports }: Tail): SQL | undefined {
  const [ofSegment, first] = [segmentOfMessage(messages), segment ?? -1];
  return and(
    eq(messages.sessionId, sessionId),
    reports.length > 0
      ? gte(ofSegment, first)
      : and(eq(ofSegment, first), gte(quarterOfMessage(messages), toIso(from))),
  );
}

async function loadTails(tx: Db, tails: Tail[], { prices }: PriceList): Promise<(tail: Tail) => MessageGroup[]> {
  const found = tails.length === 0 ? [] : await loadMessages(tx, or(...tails.map(isIn)), prices);
  const groups = groupBy(found, ({ sessionId }) => sessionId);
  return ({ sessionId }) => groups.get(sessionId) ?? [];
}

function spendOf(
  { sessionId, project, isSubscribed }: Tail,
  own: MessageGroup[],
  reports: Report[],
  { prices }: PriceList,
): UnattributedSpend[] {
  const rows = settle({ messages: own, reports, inheritance: NO_INHERITANCE }, prices);
  return rows.map((row) => toStoredSpend(row, sessionId, project, isSubscribed));
}

/** Prices the messages that are in these tails before the batch is stored. */
export async function priceTails(tx: Db, tails: Tail[], prices: PriceList): Promise<UnattributedSpend[]> {
  const messagesOf = await loadTails(tx, tails, prices);
  return tails.flatMap((tail) => spendOf(tail, messagesOf(tail), [], prices));
}

/** Adds what the tails have gained since `priceTails` gave `earlier`. It leaves out a tail that cannot be settled alone. */
export async function extendSpend(
  tx: Db,
  all: Tail[],
  earlier: UnattributedSpend[],
  prices: PriceList,
): Promise<SpendChange> {
  const messagesOf = await loadTails(tx, all, prices);
  const tails = all.filter(
    (tail) => tail.reports.length === 0 || settlesByTurn({ messages: messagesOf(tail), reports: tail.reports }),
  );
  const now = tails.flatMap((tail) => spendOf(tail, messagesOf(tail), tail.reports, prices));
  if (now.length === 0) return NO_SPEND_CHANGE;
  const keys = now.map(({ sessionId, run, quarter, model }) => ({ sessionId, run, quarter, model }));
  const sessionIds = tails.map(({ sessionId }) => sessionId);
  const [before, attribute] = await pipelined(
    tx.select().from(spend).where(hasKeyIn(spend, keys)),
    loadAttribution(tx, sessionIds),
  );
  const [stored, was] = [byPlace(before), byPlace(earlier)];
  const reported = new Set(tails.flatMap(({ sessionId, reports }) => (reports.length > 0 ? sessionId : [])));
  const after = now.map((row) => {
    const { estimated, unpriced } = row;
    const gain = { ...subtractSpend(row, was.get(placeOf(row)) ?? NO_SPEND), estimated, unpriced };
    const merged = mergeSpend(stored.get(placeOf(row)) ?? NO_SPEND, gain);
    // The run's earlier turns are settled, so nothing outside the tail makes the row an estimate.
    return { ...row, ...merged, estimated: reported.has(row.sessionId) ? estimated : merged.estimated };
  });
  return { sessionIds, before, after: attribute(after, before) };
}
