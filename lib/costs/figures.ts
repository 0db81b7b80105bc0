import { formatShare, formatUsd } from '@/lib/base/format';
import { toDollars } from '@/lib/base/money';
import type { Bill } from './prices/pricing';
import type { Spend } from './spend';

/** Spend as the API gives it. */
export interface CostFigures {
  /** What the CLI reported, plus our price for tokens that it did not. */
  costUsd: number;
  /** Every token at our price table. Unpriced tokens add nothing to it. */
  listCostUsd: number;
  /** The part of `costUsd` that is for models with no price. */
  unpricedUsd: number;
  /** The part of `costUsd` that was on a subscription: what the API would have charged, and no bill. */
  subscriptionUsd: number;
  estimated: boolean;
  unpriced: boolean;
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
  /** The rest are at list prices, since the CLI reports only sums. */
  listUsdByKind: Bill;
  /** Against sending it all as plain input. Below zero where more was written than was read again. */
  cacheSavedUsd: number;
  carriedUsd: number;
  cacheExpiredUsd: number;
  cacheBrokenUsd: number;
  subagentUsd: number;
}

export function figuresOf(spend: Spend): CostFigures {
  const { input, output, cacheRead, cacheWrite } = spend;
  const cacheNanos = spend.cacheReadNanos + spend.cacheWriteNanos;
  return {
    costUsd: toDollars(spend.costNanos),
    listCostUsd: toDollars(spend.listNanos),
    unpricedUsd: toDollars(spend.unpricedNanos),
    subscriptionUsd: toDollars(spend.subscriptionNanos),
    estimated: spend.estimated > 0,
    unpriced: spend.unpriced > 0,
    tokens: { input, output, cacheRead, cacheWrite },
    listUsdByKind: {
      input: toDollars(spend.inputNanos),
      output: toDollars(spend.outputNanos),
      cacheRead: toDollars(spend.cacheReadNanos),
      cacheWrite: toDollars(spend.cacheWriteNanos),
      webSearches: toDollars(spend.listNanos - spend.inputNanos - spend.outputNanos - cacheNanos),
    },
    cacheSavedUsd: toDollars(spend.uncachedNanos - cacheNanos),
    carriedUsd: toDollars(spend.carriedNanos),
    cacheExpiredUsd: toDollars(spend.expiredNanos),
    cacheBrokenUsd: toDollars(spend.brokenNanos),
    subagentUsd: toDollars(spend.subagentNanos),
  };
}

const TOLERATED_DIFFERENCE = 0.02;

export function pricesDisagree({ costUsd, listCostUsd, unpricedUsd }: CostFigures): boolean {
  return Math.abs(costUsd - unpricedUsd - listCostUsd) > TOLERATED_DIFFERENCE * listCostUsd;
}

/** The share of all prompt tokens that were read from the cache. */
export const hitRateOf = ({ input, cacheRead, cacheWrite }: CostFigures['tokens']): string =>
  formatShare(cacheRead, input + cacheRead + cacheWrite);

/** What the marks on a sum mean, and what else its reader must know. */
export function notesOn(cost: CostFigures): string[] {
  const { costUsd, listCostUsd, unpricedUsd, subscriptionUsd, estimated, unpriced } = cost;
  const notes = [
    estimated && '~ Estimated: includes requests that have had no result from the CLI.',
    unpriced && '* Includes a model with no price. It counts what the CLI reported for it, and nothing at list prices.',
    subscriptionUsd > 0 &&
      `${subscriptionUsd < costUsd ? `${formatUsd(subscriptionUsd)} of this` : 'This'} was on a subscription: it is what the API would have charged, not a bill.`,
    pricesDisagree(cost) &&
      `The CLI reported ${formatUsd(costUsd - unpricedUsd)}${unpriced ? ' for the priced models' : ''}, but at list prices it is ${formatUsd(listCostUsd)}. Old releases misprice, and the CLI’s settings or this price table may have been changed.`,
  ];
  return notes.filter((note) => note !== false);
}
