import { z } from 'zod';
import { toDollars } from '@/lib/base/money';
import { CHARGES } from '@/lib/pricing/pricing';
import type { Spend } from './spend';

/** Spend as the API gives it, in dollars and tokens. */
export const costFiguresSchema = z.object({
  costUsd: z.number().describe('What the CLI reported, plus the list price of any tokens that it did not report.'),
  listCostUsd: z.number().describe('Every token at list prices. Models with no price add nothing.'),
  unpricedUsd: z.number().describe('The part of `costUsd` that is for models with no price.'),
  subscriptionUsd: z.number().describe('The part of `costUsd` that was on a subscription, and so was not billed.'),
  estimated: z.boolean().describe('The CLI has reported no total for some of the requests.'),
  unpriced: z.boolean().describe('Includes a model with no price.'),
  tokens: z.object({ input: z.int(), output: z.int(), cacheRead: z.int(), cacheWrite: z.int() }),
  // The CLI reports only totals, so the remaining figures are all at list prices.
  listUsdByKind: z.record(z.enum(CHARGES), z.number()).describe('`listCostUsd`, split by what was charged for.'),
  cacheSavedUsd: z
    .number()
    .describe(
      'What the cache saved over plain input, at list prices. Negative if its writes cost more than its reads saved.',
    ),
  carriedUsd: z.number().describe('The list cost of sending earlier turns again.'),
  cacheExpiredUsd: z.number().describe('The extra list cost of writing the cache again after it expired.'),
  cacheBrokenUsd: z.number().describe('The extra list cost of writing the cache again after the prompt changed.'),
  subagentUsd: z.number().describe('The list cost of the requests that subagents made.'),
});

export type CostFigures = z.infer<typeof costFiguresSchema>;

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
