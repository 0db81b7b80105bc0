import { NO_TOKENS, type Tokens } from '@/lib/wire/tokens';

/** Figures that can be added and subtracted. `estimated` and `unpriced` count the rows that are so. */
export interface Spend extends Tokens {
  costNanos: number;
  listNanos: number;
  unpricedNanos: number;
  estimated: number;
  unpriced: number;
}

export const NO_SPEND: Spend = {
  ...NO_TOKENS,
  costNanos: 0,
  listNanos: 0,
  unpricedNanos: 0,
  estimated: 0,
  unpriced: 0,
};

export const SPEND_FIELDS = Object.keys(NO_SPEND) as (keyof Spend)[];

export function mapSpend<Value>(value: (field: keyof Spend) => Value): Record<keyof Spend, Value> {
  return Object.fromEntries(SPEND_FIELDS.map((field) => [field, value(field)])) as Record<keyof Spend, Value>;
}

export const addSpend = (a: Spend, b: Spend): Spend => mapSpend((field) => a[field] + b[field]);

export const isSameSpend = (a: Spend, b: Spend): boolean => SPEND_FIELDS.every((field) => a[field] === b[field]);

/** Every time zone's midnight falls on a quarter hour. */
export const QUARTER_MS = 15 * 60_000;

export const quarterOf = (at: number): number => Math.floor(at / QUARTER_MS) * QUARTER_MS;
