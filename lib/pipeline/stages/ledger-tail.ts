import type { PriceList } from '@/lib/costs/prices/price-list';
import { quarterOf } from '@/lib/costs/spend';
import type { Tail } from '@/lib/costs/store/extend';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import type { SessionState } from '@/lib/sessions/fold/state';
import type { SessionUpdate } from './fold';

/** For a shorter session, settling the whole ledger again is quicker than extending it. */
export const LONG_SESSION_EVENTS = 300;

export const needsFullSettle = ({ before, change, project }: SessionUpdate): boolean =>
  before.project !== project || before.state?.run?.subscription !== change.state.run?.subscription;

/** Returns true if the batch only adds messages that no result has reported yet. */
function addsUnreported({ meter }: SessionState, { usages, state }: SessionChanges, settlesByTurn: boolean): boolean {
  // A stream's first message can stop a transcript's saved totals from counting, and a transcript's own first message
  // ends settling by turn.
  const isUncovered = state.run
    ? (meter.seen.recentIds.length > 0 || settlesByTurn) && state.meter.segment === meter.segment
    : !state.transcript.hasSavedTotal && !settlesByTurn;
  return isUncovered && usages.every((usage) => usage.segment === (state.run ? meter.segment : null));
}

/**
 * Returns true if the batch only ends the current turn, and perhaps adds later turns of the same run. A session's first
 * turn is its whole ledger, which is quicker to settle again than to extend.
 */
function addsTurns({ meter, run }: SessionState, { usages, reports, state, refold }: SessionChanges): boolean {
  return (
    !refold &&
    run !== undefined &&
    (run.number > 1 || run.turns > 0) &&
    state.run?.number === run.number &&
    reports.every(({ report }) => report.kind === 'result') &&
    usages.every(({ segment }) => segment !== null && segment >= meter.segment)
  );
}

/** Returns the end of the ledger, if the batch changes nothing before it. */
export function tailOf(update: SessionUpdate, { version }: PriceList): Tail | undefined {
  const { before, change, project } = update;
  const { usages, reports, isWhole, state } = change;
  if (!before.state || before.state.timelineEnd.seq < LONG_SESSION_EVENTS || before.sharesMessages) return undefined;
  if (isWhole || needsFullSettle(update) || before.priceVersion !== version) return undefined;
  const isEnough =
    reports.length === 0
      ? addsUnreported(before.state, change, before.settlesByTurn)
      : before.settlesByTurn && addsTurns(before.state, change);
  if (!isEnough) return undefined;
  return {
    sessionId: before.id,
    project,
    isSubscribed: state.run?.subscription ?? false,
    segment: state.run ? before.state.meter.segment : null,
    from: quarterOf(usages.reduce((first, { at }) => Math.min(first, at), usages[0]?.at ?? 0)),
    reports: reports.map(({ report }) => report),
  };
}
