import type { PriceList } from '@/lib/costs/prices/price-list';
import { quarterOf } from '@/lib/costs/spend';
import type { Tail } from '@/lib/costs/store/extend';

import type { SessionUpdate } from './fold';

/** For a shorter session, settling the whole ledger again is quicker than extending it. */
export const LONG_SESSION_EVENTS = 300;

export const needsFullSettle = ({ before, change, project }: SessionUpdate): boolean =>
  before.project !== project || before.state?.run?.subscription !== change.state.run?.subscription;

/** Returns the end of the ledger to extend, if the batch only adds messages that no result has reported yet. */
export function tailOf(update: SessionUpdate, { version }: PriceList): Tail | undefined {
  const { before, change, project } = update;
  const { usages, reports, refolded, state } = change;
  if (!before.state || before.state.timelineEnd.seq < LONG_SESSION_EVENTS || before.sharesMessages) return undefined;
  if (refolded || reports.length > 0 || needsFullSettle(update) || before.priceVersion !== version) return undefined;
  const { meter } = before.state;
  // A stream's first message can stop a transcript's saved totals from counting.
  const segment = state.run ? meter.segment : null;
  const isUncovered = state.run
    ? meter.seen.recentIds.length > 0 && state.meter.segment === segment
    : !state.transcript.hasSavedTotal;
  if (!isUncovered || usages.some((usage) => usage.segment !== segment)) return undefined;
  const from = quarterOf(Math.min(...usages.map(({ at }) => at)));
  return { sessionId: before.id, project, isSubscribed: state.run?.subscription ?? false, segment, from };
}
