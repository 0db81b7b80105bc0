import { toDollars } from './money';
import type { Spend } from './spend';

/** Spend as the API gives it. */
export interface CostFigures {
  /** What the CLI reported, plus our price for tokens that it did not. */
  costUsd: number;
  /** Every token at our price table. Unpriced tokens add nothing to it. */
  listCostUsd: number;
  /** The part of `costUsd` that is for models with no price. */
  unpricedUsd: number;
  estimated: boolean;
  unpriced: boolean;
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
}

export function figuresOf(spend: Spend): CostFigures {
  const { input, output, cacheRead, cacheWrite } = spend;
  return {
    costUsd: toDollars(spend.costNanos),
    listCostUsd: toDollars(spend.listNanos),
    unpricedUsd: toDollars(spend.unpricedNanos),
    estimated: spend.estimated > 0,
    unpriced: spend.unpriced > 0,
    tokens: { input, output, cacheRead, cacheWrite },
  };
}

const TOLERATED_DIFFERENCE = 0.02;

export function pricesDisagree({ costUsd, listCostUsd, unpricedUsd }: CostFigures): boolean {
  return Math.abs(costUsd - unpricedUsd - listCostUsd) > TOLERATED_DIFFERENCE * listCostUsd;
}
