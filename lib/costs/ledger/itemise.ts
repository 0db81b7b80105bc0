// Splits an entry's list price by what it paid for.

import { type Bill, billTotal } from '@/lib/pricing/pricing';
import { NO_TOKENS, type Tokens } from '@/lib/wire/tokens';
import { type Items, NO_ITEMS } from '../spend';
import { NOTHING_RESENT, type Resent } from './context';

export interface Itemisable {
  tokens: Tokens;
  subagent?: boolean;
  resent?: Omit<Resent, 'compacted'>;
}

/** `billOf` must price any tokens with the entry's own model, date and speed. */
export function itemise(
  { tokens, subagent, resent = NOTHING_RESENT }: Itemisable,
  billOf: (tokens: Tokens) => Bill | undefined,
): Items {
  const bill = billOf(tokens);
  if (!bill) return NO_ITEMS;
  const priceOf = (some: Partial<Tokens>): number => billTotal(billOf({ ...NO_TOKENS, ...some }) as Bill);
  const writing = (count: number): number => Math.round((bill.cacheWrite * count) / (tokens.cacheWrite || 1));
  const rewriting = (count: number): number => (count === 0 ? 0 : writing(count) - priceOf({ cacheRead: count }));
  return {
    inputNanos: bill.input,
    outputNanos: bill.output,
    cacheReadNanos: bill.cacheRead,
    cacheWriteNanos: bill.cacheWrite,
    uncachedNanos: priceOf({ input: tokens.cacheRead + tokens.cacheWrite }),
    carriedNanos:
      priceOf({ cacheRead: resent.carriedRead, input: resent.carriedInput }) + writing(resent.carriedWritten),
    expiredNanos: Math.max(0, rewriting(resent.expired)),
    brokenNanos: Math.max(0, rewriting(resent.broken)),
    subagentNanos: subagent ? billTotal(bill) : 0,
  };
}
