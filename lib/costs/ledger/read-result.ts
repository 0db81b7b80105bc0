import { toNanos } from '@/lib/base/money';
import type { MetaOf } from '@/lib/wire/meta';
import { isEmpty, larger, NO_TOKENS, plus, smaller, type Tokens } from '@/lib/wire/tokens';
import { type Meter, nextSegment } from './meter';
import { hasFallen, riseOf, type Share, sharesOf, tokensOf } from './shares';

type Result = MetaOf<'result'>;

export interface RunFacts {
  /** No earlier result is known to come from this process. */
  isFirstResult: boolean;
  /** Its command line resumes a session, or an earlier run has shown the same session. */
  resumed: boolean;
  /** It is read from a file, so what looks like a new process may be the same one after a rotation. */
  mayBeRotated: boolean;
}

export interface Reading {
  meter: Meter;
  shares: Share[];
  /** The running total started again from zero. */
  restarted: boolean;
  incomplete: boolean;
  /** The running total includes earlier turns that none of this session's results reported. */
  holdsEarlierRuns?: boolean;
}

/** From this release a resumed or forked run's total begins at the earlier runs' total. */
const FIRST_INHERITING_VERSION = '2.1.277';

const cacheOf = (tokens: Tokens): number => tokens.cacheRead + tokens.cacheWrite;
const coversCache = (a: Tokens, b: Tokens): boolean => a.cacheRead >= b.cacheRead && a.cacheWrite >= b.cacheWrite;
const mainModel = (meter: Meter): string => meter.seen.mainModel ?? meter.initModel ?? 'unknown';

/**
 * With `--output-format json` there is no `init` to name the version, but only recent releases report their subagents.
 */
function canInherit({ version }: Meter, result: Result): boolean {
  if (version === undefined) return result.subagents !== undefined;
  return version.localeCompare(FIRST_INHERITING_VERSION, 'en', { numeric: true }) >= 0;
}

/**
 * Takes the larger count, because `result.usage` can omit a cut or last request and the messages can omit a failed one.
 */
const ownUsage = (meter: Meter, result: Result): Tokens => larger(result.usage?.tokens ?? NO_TOKENS, meter.seen.main);

/**
 * Counts only what both the messages and `result.usage` show, because old releases leave cut responses out of the
 * total.
 */
function certainUsage({ seen }: Meter, result: Result): Tokens {
  const reported = result.usage?.tokens ?? seen.main;
  return plus(isEmpty(seen.main) ? reported : smaller(seen.main, reported), seen.subagents);
}

function modelOfTurn(meter: Meter, totals: Share[]): string {
  const named = [meter.seen.mainModel, meter.initModel].find((model) => totals.some((share) => share.model === model));
  return named ?? totals.toSorted((a, b) => cacheOf(b.tokens) - cacheOf(a.tokens))[0]?.model ?? mainModel(meter);
}

const hadHiddenRequests = ({ seen }: Meter, result: Result): boolean =>
  seen.compacted || seen.hadSubagent || (result.subagents ?? 0) > 0 || result.usage?.sideRequests !== undefined;

/**
 * Checks that the total rose by this turn alone. Runs that were killed, or that we never saw, may have come in between.
 */
function risesByThisTurn(meter: Meter, result: Result, rise: Share[], model: string): boolean {
  if (meter.hasUnsettled) return false;
  if (hadHiddenRequests(meter, result)) return true;
  const [risen, own] = [tokensOf(rise, model), ownUsage(meter, result)];
  return cacheOf(risen) === cacheOf(own) && (risen.input === own.input || meter.seen.searched);
}

function continuesTotal(meter: Meter, result: Result, totals: Share[], run: RunFacts): boolean {
  const { last } = meter;
  if (!last || hasFallen(last.totals, totals)) return false;
  const rise = riseOf(last.totals, totals);
  // Results that were held back come together, and all but the first repeat its total.
  if (isEmpty(tokensOf(rise)) && isEmpty(meter.seen.main)) return true;
  if (!coversCache(tokensOf(totals), plus(last.floor, certainUsage(meter, result)))) return false;
  if (!run.isFirstResult) return true;
  return canInherit(meter, result)
    ? risesByThisTurn(meter, result, rise, modelOfTurn(meter, totals))
    : run.mayBeRotated;
}

/** Before 2.1.211, the empty result that follows `/clear` repeats the process's total in the new session. */
function didNothing(meter: Meter, result: Result): boolean {
  return result.steps === 0 && isEmpty(ownUsage(meter, result)) && !hadHiddenRequests(meter, result);
}

function isInherited(meter: Meter, result: Result, totals: Share[], run: RunFacts): boolean {
  const model = modelOfTurn(meter, totals);
  if (cacheOf(tokensOf(totals, model)) <= cacheOf(ownUsage(meter, result))) return false;
  if (meter.carriesUnknown || didNothing(meter, result)) return true;
  if (!canInherit(meter, result)) return false;
  const { compacted, subagentModels } = meter.seen;
  const subagentsWereElsewhere = !compacted && subagentModels.length > 0 && !subagentModels.includes(model);
  return run.resumed || !hadHiddenRequests(meter, result) || subagentsWereElsewhere;
}

/** Old totals do not split cache writes by lifetime, but `result.usage` does for the main loop. */
function withLongWrites(shares: Share[], meter: Meter, result: Result): Share[] {
  const model = modelOfTurn(meter, shares);
  return shares.map((share) => {
    if (share.model !== model || share.tokens.cacheWrite1h > 0) return share;
    const cacheWrite1h = Math.min(share.tokens.cacheWrite, result.usage?.tokens.cacheWrite1h ?? 0);
    return { ...share, tokens: { ...share.tokens, cacheWrite1h } };
  });
}

function readItemised(meter: Meter, result: Result, totals: Share[], run: RunFacts): Reading {
  const last = continuesTotal(meter, result, totals, run) ? meter.last : undefined;
  const inherited = !last && !result.sinceLast && isInherited(meter, result, totals, run);
  const model = modelOfTurn(meter, totals);
  const own: Share = {
    ...totals.find((total) => total.model === model),
    model,
    tokens: ownUsage(meter, result),
    costNanos: null,
  };
  const added = inherited ? [own] : riseOf(last?.totals ?? [], totals);
  const shares = withLongWrites(result.sinceLast ? sharesOf(result.sinceLast) : added, meter, result);
  const floor = smaller(plus(last?.floor ?? NO_TOKENS, certainUsage(meter, result)), tokensOf(totals));
  return {
    meter: {
      ...meter,
      carriesUnknown: false,
      hasUnsettled: false,
      last: { totals, costNanos: toNanos(result.totalUsd ?? 0), floor },
    },
    shares,
    restarted: !last,
    holdsEarlierRuns:
      !last && !didNothing(meter, result) && (inherited || cacheOf(tokensOf(totals)) > cacheOf(tokensOf(shares))),
    incomplete: inherited && (hadHiddenRequests(meter, result) || meter.seen.searched),
  };
}

/** Reads a result that has no totals by model. Its share is the rise in dollars, with the tokens of the turn. */
function readPlain(meter: Meter, result: Result, run: RunFacts): Reading {
  const costNanos = toNanos(result.totalUsd ?? 0);
  const tokens = result.usage?.tokens ?? NO_TOKENS;
  const before = run.isFirstResult ? undefined : meter.last?.costNanos;
  const nothing = { meter, shares: [], restarted: false, incomplete: false };
  if (isEmpty(tokens) && costNanos === meter.last?.costNanos) return nothing;
  if (isEmpty(tokens) && (costNanos === 0 || didNothing(meter, result))) {
    // A start-up failure reports zero without touching the total that the next run inherits.
    return costNanos === 0 && run.isFirstResult
      ? nothing
      : { ...nothing, meter: { ...meter, last: undefined, carriesUnknown: costNanos > 0 } };
  }
  const restarted = before === undefined || costNanos <= before;
  const added = result.totalUsd === undefined ? null : costNanos - (restarted ? 0 : before);
  return {
    meter: { ...meter, last: { totals: [], costNanos, floor: NO_TOKENS } },
    shares: [{ model: mainModel(meter), tokens, costNanos: added }],
    restarted,
    incomplete: false,
  };
}

export function readResult(meter: Meter, result: Result, run: RunFacts): Reading {
  const totals = sharesOf(result.totals ?? []);
  const reading = totals.length > 0 ? readItemised(meter, result, totals, run) : readPlain(meter, result, run);
  return {
    ...reading,
    meter: nextSegment(reading.meter),
    shares: reading.shares.filter((share) => !isEmpty(share.tokens) || share.costNanos),
  };
}
