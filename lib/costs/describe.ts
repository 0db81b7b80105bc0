// Puts cost figures into words, for the pages and for `runvigil report`.
import { formatShare, formatUsd } from '@/lib/base/format';
import type { CostFigures } from './figures';

const TOLERATED_DIFFERENCE = 0.02;

export function pricesDisagree({ costUsd, listCostUsd, unpricedUsd }: CostFigures): boolean {
  return Math.abs(costUsd - unpricedUsd - listCostUsd) > TOLERATED_DIFFERENCE * listCostUsd;
}

/** Formats the share of all prompt tokens that were read from the cache. */
export const hitRateOf = ({ input, cacheRead, cacheWrite }: CostFigures['tokens']): string =>
  formatShare(cacheRead, input + cacheRead + cacheWrite);

/** Returns the footnotes for a cost, such as what its `~` and `*` mean. */
export function notesOn(cost: CostFigures): string[] {
  const { costUsd, listCostUsd, unpricedUsd, subscriptionUsd, estimated, unpriced } = cost;
  const notes = [
    estimated &&
      '~ Estimated: the CLI has reported no total for some requests. An open interactive session may have cost more, as its transcript leaves some out.',
    unpriced && '* Includes a model with no price. It counts what the CLI reported for it, and nothing at list prices.',
    subscriptionUsd > 0 &&
      `${subscriptionUsd < costUsd ? `${formatUsd(subscriptionUsd)} of this` : 'This'} was on a subscription: it is what the API would have charged, not a bill.`,
    pricesDisagree(cost) &&
      `The CLI reported ${formatUsd(costUsd - unpricedUsd)}${unpriced ? ' for the priced models' : ''}, but at list prices it is ${formatUsd(listCostUsd)}. The CLI leaves out the premium for regional endpoints of Bedrock and Vertex, old releases misprice, and its settings or this price table may have been changed.`,
  ];
  return notes.filter((note) => note !== false);
}
