import type { Db } from '@/db/database';
import { together } from '@/db/transaction';
import type { PriceBook } from '@/lib/costs/prices/book';
import { quarterOf } from '@/lib/costs/spend';
import { storeClaims } from '@/lib/costs/store/claims';
import { extendSpend, priceTails, type Tail } from '@/lib/costs/store/extend';
import { reassignOwners } from '@/lib/costs/store/owners';
import { storeReports } from '@/lib/costs/store/reports';
import { resettle } from '@/lib/costs/store/resettle';
import { distinctValues } from '@/lib/group';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import type { LockedSession } from '@/lib/sessions/store/sessions';

export interface Pair {
  before: LockedSession;
  change: SessionChanges;
  project: string;
  sourceId: string;
}

/** Below this, settling a session afresh is the quicker way. */
export const LONG_SESSION_EVENTS = 300;

const isRebooked = ({ before, change, project }: Pair): boolean =>
  before.project !== project || before.state?.run?.subscription !== change.state.run?.subscription;

/** Undefined unless the batch only adds messages that no report covers. */
function tailOf(pair: Pair, { edition }: PriceBook): Tail | undefined {
  const { before, change, project } = pair;
  const { claims, reports, refolded, state } = change;
  if (!before.state || before.state.tip.seq < LONG_SESSION_EVENTS || before.sharesMessages) return undefined;
  if (refolded || reports.length > 0 || isRebooked(pair) || before.priceEdition !== edition) return undefined;
  const { meter } = before.state;
  // A stream's first message puts a transcript's saved totals out of force.
  const stretch = state.run ? meter.stretch : null;
  const isUncovered = state.run
    ? meter.seen.recentIds.length > 0 && state.meter.stretch === stretch
    : !state.transcript.hasSavedTotal;
  if (!isUncovered || claims.some((claim) => claim.stretch !== stretch)) return undefined;
  const from = quarterOf(Math.min(...claims.map(({ at }) => at)));
  return { sessionId: before.id, project, isSubscribed: state.run?.subscription ?? false, stretch, from };
}

/** Returns the sessions whose spend may have changed, and among them those that share messages. */
export async function storeLedgers(
  tx: Db,
  pairs: Pair[],
  prices: PriceBook,
): Promise<{ settled: string[]; kin: string[] }> {
  const touched = pairs.filter(
    (pair) => pair.change.claims.length + pair.change.reports.length > 0 || isRebooked(pair),
  );
  const changes = touched.map(({ change }) => change);
  const candidates = touched.flatMap((pair) => tailOf(pair, prices) ?? []);
  const earlier = await priceTails(tx, candidates, prices);

  const refolded = new Set(changes.flatMap(({ id, refolded }) => (refolded ? id : [])));
  const [{ contesting, moved }] = await together(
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
  const sharing = touched.flatMap(({ before }) => (before.sharesMessages ? before.id : []));
  const kin = await reassignOwners(tx, [...contesting, ...sharing]);

  const settled = distinctValues([...changes.map(({ id }) => id), ...kin]);
  const tails = candidates.filter(({ sessionId }) => !moved.has(sessionId) && !kin.includes(sessionId));
  await extendSpend(tx, tails, earlier, prices);
  await resettle(
    tx,
    settled.filter((id) => !tails.some(({ sessionId }) => sessionId === id)),
    prices,
  );
  return { settled, kin };
}
