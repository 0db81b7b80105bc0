import { toNanos } from '@/lib/base/money';
import type { Tokens } from '@/lib/wire/tokens';
import { type Price, US_ONLY_FACTOR, WEB_SEARCH_USD } from './built-in';

/** What a request's price depends on, besides its model and tokens. */
export interface Terms {
  at: number;
  fast: boolean;
  usOnly: boolean;
  promptSize: number;
}

export const CHARGES = ['input', 'output', 'cacheRead', 'cacheWrite', 'webSearches'] as const;

/** An amount for each thing that is charged. */
export type Bill = Record<(typeof CHARGES)[number], number>;

const startOf = (price: Price): number => (price.from ? Date.parse(price.from) : 0);

/** A price is found by exact name only. A related model's price has been from three times too high to 99% too low. */
function priceOf(prices: Price[], model: string, at: number): Price | undefined {
  const begun = prices.filter((price) => price.models.includes(model) && startOf(price) <= at);
  return begun.sort((a, b) => startOf(b) - startOf(a))[0];
}

/** Returns the charges in nano-dollars, or undefined for a model with no price. */
export function billFor(prices: Price[], model: string, tokens: Tokens, terms: Terms): Bill | undefined {
  const price = priceOf(prices, model, terms.at);
  if (!price) return undefined;
  const { longPrompt } = price;
  const [input, output, cacheRead, write5m, write1h] =
    longPrompt && terms.promptSize > longPrompt.over ? longPrompt.rates : price.rates;
  const factor =
    (terms.fast ? (price.fastFactor ?? 1) : 1) * (terms.usOnly ? (price.usOnlyFactor ?? US_ONLY_FACTOR) : 1);
  const nanos = (microDollars: number): number => Math.round(microDollars * factor * 1000);
  const longWrites = Math.min(tokens.cacheWrite1h, tokens.cacheWrite);
  return {
    input: nanos(tokens.input * input),
    output: nanos(tokens.output * output),
    cacheRead: nanos(tokens.cacheRead * cacheRead),
    cacheWrite: nanos((tokens.cacheWrite - longWrites) * write5m + longWrites * write1h),
    webSearches: tokens.webSearches * toNanos(price.webSearchUsd ?? WEB_SEARCH_USD),
  };
}

export const billTotal = (bill: Bill): number => CHARGES.reduce((total, charge) => total + bill[charge], 0);

/** The prompt sizes at which some price changes, in rising order. */
export function promptThresholds(prices: Price[]): number[] {
  return [...new Set(prices.flatMap((price) => price.longPrompt?.over ?? []))].sort((a, b) => a - b);
}
