import { mergeBy } from '@/lib/base/collections';
import { toNanos } from '@/lib/base/money';
import { canonicalModel } from '@/lib/pricing/models';
import type { ModelTotal } from '@/lib/wire/meta';
import { beyond, NO_TOKENS, plus, sumTokens, type Tokens } from '@/lib/wire/tokens';
import { isRegionalId } from '../providers';

/** An amount of one model's spend. `costNanos` is the CLI's own figure, or null where it gave none. */
export interface Share {
  model: string;
  tokens: Tokens;
  costNanos: number | null;
  /** The CLI had no price for the model, so `costNanos` counts only until we have one. */
  isGuess?: boolean;
  isRegional?: boolean;
}

/** What one result added to the running total. It settles the messages of its segment. */
export interface ResultReport {
  kind: 'result';
  at: number;
  segment: number;
  run: number;
  shares: Share[];
  fast: boolean;
  usOnly: boolean;
  /** Some of the turn's requests could not be told apart from an inherited total. */
  incomplete: boolean;
}

/** A running total from a transcript. */
export interface SavedReport {
  kind: 'saved';
  at: number;
  counterId?: string;
  afterMessageId?: string;
  precedesStream: boolean;
  totals: Share[];
}

export type Report = ResultReport | SavedReport;

function mergeShares(shares: Share[]): Share[] {
  return mergeBy(
    shares,
    (share) => share.model,
    (a, b) => ({
      model: a.model,
      tokens: plus(a.tokens, b.tokens),
      costNanos: a.costNanos === null || b.costNanos === null ? null : a.costNanos + b.costNanos,
      isGuess: a.isGuess || b.isGuess,
      isRegional: a.isRegional || b.isRegional,
    }),
  );
}

export function sharesOf(totals: ModelTotal[]): Share[] {
  return mergeShares(
    totals.map(({ model, tokens, costUsd, isGuess, requestedModel }) => ({
      model: canonicalModel(model),
      tokens,
      costNanos: costUsd === undefined ? null : toNanos(costUsd),
      isGuess,
      isRegional: isRegionalId(requestedModel ?? model) || undefined,
    })),
  );
}

export function tokensOf(shares: { model?: string; tokens: Tokens }[], model?: string): Tokens {
  return sumTokens(shares.filter((share) => model === undefined || share.model === model).map((share) => share.tokens));
}

export const coversPrompt = (a: Tokens, b: Tokens): boolean =>
  a.input >= b.input && a.cacheRead >= b.cacheRead && a.cacheWrite >= b.cacheWrite;

export function hasFallen(before: Share[], after: Share[]): boolean {
  return before.some((share) => {
    const lost = beyond(share.tokens, tokensOf(after, share.model));
    return lost.input + lost.output + lost.cacheRead + lost.cacheWrite > 0;
  });
}

export function riseOf(before: Share[], after: Share[]): Share[] {
  return after.map(({ model, tokens, costNanos, ...marks }) => {
    const earlier = before.find((share) => share.model === model);
    return {
      ...marks,
      model,
      tokens: beyond(tokens, earlier?.tokens ?? NO_TOKENS),
      costNanos: costNanos === null ? null : Math.max(0, costNanos - (earlier?.costNanos ?? 0)),
    };
  });
}
