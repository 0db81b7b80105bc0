import { NO_TOKENS, type Tokens } from '@/lib/wire/tokens';

/** These parts of the list price overlap, so they do not add up to it. */
export const NO_ITEMS = {
  inputNanos: 0,
  outputNanos: 0,
  cacheReadNanos: 0,
  cacheWriteNanos: 0,
  /** What the cache's tokens would have cost as plain input. */
  uncachedNanos: 0,
  carriedNanos: 0,
  /** What it cost to write tokens to the cache again instead of reading them. */
  expiredNanos: 0,
  brokenNanos: 0,
  subagentNanos: 0,
};

export type Items = typeof NO_ITEMS;

/** These figures can be added and subtracted. `estimated` and `unpriced` count the rows to which each applies. */
export interface Spend extends Tokens, Items {
  costNanos: number;
  listNanos: number;
  /** The parts of `costNanos` that are for models with no price, and for runs on a subscription. */
  unpricedNanos: number;
  subscriptionNanos: number;
  estimated: number;
  unpriced: number;
}

export const NO_SPEND: Spend = {
  ...NO_TOKENS,
  ...NO_ITEMS,
  costNanos: 0,
  listNanos: 0,
  unpricedNanos: 0,
  subscriptionNanos: 0,
  estimated: 0,
  unpriced: 0,
};

export const SPEND_FIELDS = Object.keys(NO_SPEND) as (keyof Spend)[];

export function mapSpend<Value>(value: (field: keyof Spend) => Value): Record<keyof Spend, Value> {
  const mapped = {} as Record<keyof Spend, Value>;
  for (const field of SPEND_FIELDS) mapped[field] = value(field);
  return mapped;
}

export const addSpend = (a: Spend, b: Spend): Spend => mapSpend((field) => a[field] + b[field]);

/** Merges two parts of one row, which counts once however many of its parts are estimated or unpriced. */
export const mergeSpend = (a: Spend, b: Spend): Spend => ({
  ...addSpend(a, b),
  estimated: Math.max(a.estimated, b.estimated),
  unpriced: Math.max(a.unpriced, b.unpriced),
});

export const subtractSpend = (a: Spend, b: Spend): Spend => mapSpend((field) => a[field] - b[field]);

export const isSameSpend = (a: Spend, b: Spend): boolean => SPEND_FIELDS.every((field) => a[field] === b[field]);

/** Spend is kept by quarter hour, because every time zone's midnight falls on one. */
export const QUARTER_MS = 15 * 60_000;

export const quarterOf = (at: number): number => Math.floor(at / QUARTER_MS) * QUARTER_MS;
