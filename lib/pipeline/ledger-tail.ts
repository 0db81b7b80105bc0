import type { PriceBook } from '@/lib/costs/prices/price-list';
import { quarterOf } from '@/lib/costs/spend';
import type { Tail } from '@/lib/costs/store/extend';

import type { Pair } from './fold';

/** Below this, settling a session afresh is the quicker way. */
export const LONG_SESSION_EVENTS = 300;

export const isRebooked = ({ before, change, project }: Pair): boolean =>
  before.project !== project || before.state?.run?.subscription !== change.state.run?.subscription;

/** Undefined unless the batch only adds messages that no report covers. */
export function tailOf(pair: Pair, { edition }: PriceBook): Tail | undefined {
  const { before, change, project } = pair;
  const { claims, reports, refolded, state } = change;
  if (!before.state || before.state.tip.seq < LONG_SESSION_EVENTS || before.sharesMessages) return undefined;
  if (refolded || reports.length > 0 || isRebooked(pair) || before.priceEdition !== edition) return undefined;
  const { meter } = before.state;
  // A stream's first message can put a transcript's saved totals out of force.
  const stretch = state.run ? meter.stretch : null;
  const isUncovered = state.run
    ? meter.seen.recentIds.length > 0 && state.meter.stretch === stretch
    : !state.transcript.hasSavedTotal;
  if (!isUncovered || claims.some((claim) => claim.stretch !== stretch)) return undefined;
  const from = quarterOf(Math.min(...claims.map(({ at }) => at)));
  return { sessionId: before.id, project, isSubscribed: state.run?.subscription ?? false, stretch, from };
}
