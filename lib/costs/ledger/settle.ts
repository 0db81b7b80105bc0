// Settles one session's messages against what the CLI reported. The rules are in docs/costs.md.
import { compoundKey, groupBy, mergeBy, sum } from '@/lib/base/collections';
import { apportion } from '@/lib/base/money';
import type { Price } from '@/lib/pricing/built-in';
import { type Bill, billFor, billTotal, CHARGES } from '@/lib/pricing/pricing';
import { beyond, isEmpty, tokenCount } from '@/lib/wire/tokens';
import { hasRegionalPremium } from '../providers';
import { isSameSpend, mergeSpend, NO_SPEND, quarterOf, type Spend } from '../spend';
import { type Account, accountsOf, type Entry } from './accounts';
import { underAnsweringModels } from './aliases';
import { itemise } from './itemise';
import { type DatedShare, type Ledger, type MessageGroup, sharesInForce } from './ledger';
import { tokensOf } from './shares';

export interface SpendRow extends Spend {
  run: number;
  quarter: number;
  model: string;
}

/** What the CLI reported, plus our price for the tokens that it did not report. */
function settledCost(shares: DatedShare[], entries: Entry[], bills: (Bill | undefined)[]): number {
  const priced = shares.filter((share) => share.costNanos !== null);
  const all = tokensOf(entries);
  const unreported = beyond(all, tokensOf(priced));
  const ours = CHARGES.map(
    (charge) => sum(bills.map((bill) => bill?.[charge] ?? 0)) * (unreported[charge] / (all[charge] || 1)),
  );
  return sum(priced.map((share) => share.costNanos ?? 0)) + Math.round(sum(ours));
}

/** A transcript has no row for compaction, searches or titles, so its sum is an estimate until the CLI reports a total. */
function withEstimates({ shares, entries }: Account): Entry[] {
  if (isEmpty(beyond(tokensOf(entries), tokensOf(shares)))) return entries;
  return entries.map((entry) => (entry.run === 0 && !isEmpty(entry.tokens) ? { ...entry, estimated: true } : entry));
}

/** Only the CLI's totals may show that a model was reached through a regional endpoint. */
function atRegionalPrice<Item>(items: Item[], isRegional: boolean): Item[] {
  return isRegional ? items.map((item) => ({ ...item, usOnly: true })) : items;
}

function settleModel(
  model: string,
  shares: DatedShare[],
  settled: MessageGroup[],
  pending: MessageGroup[],
  prices: Price[],
): SpendRow[] {
  const billOf = (entry: Entry): Bill | undefined => billFor(prices, model, entry.tokens, entry);
  const rowOf = (entry: Entry, bill: Bill | undefined, costNanos?: number): SpendRow => {
    const listNanos = bill ? billTotal(bill) : 0;
    return {
      run: entry.run,
      quarter: quarterOf(entry.at),
      model,
      ...entry.tokens,
      ...itemise(entry, (tokens) => billFor(prices, model, tokens, entry)),
      subscriptionNanos: 0,
      costNanos: costNanos ?? listNanos,
      listNanos,
      unpricedNanos: bill ? 0 : (costNanos ?? 0),
      estimated: Number(entry.estimated ?? false),
      unpriced: Number(!bill && !isEmpty(entry.tokens)),
    };
  };

  const rowsOf = (account: Account): SpendRow[] => {
    const entries = withEstimates(account);
    const bills = entries.map(billOf);
    const hasOurPrice = bills.every((bill) => bill !== undefined);
    const shares = account.shares.filter((share) => !(share.isGuess && hasOurPrice));
    const weights = entries.map((entry, index) => (bills[index] ? billTotal(bills[index]) : tokenCount(entry.tokens)));
    const costs = apportion(settledCost(shares, entries, bills), weights);
    return entries.map((entry, index) => rowOf(entry, bills[index], costs[index]));
  };
  const rows = [
    ...accountsOf(shares, settled).flatMap(rowsOf),
    ...pending.map((group) => rowOf({ ...group, estimated: true }, billOf(group))),
  ];
  return mergeBy(
    rows,
    (row) => compoundKey(row.run, row.quarter),
    (a, b) => ({ ...a, ...mergeSpend(a, b) }),
  );
}

export function settle(ledger: Ledger, prices: Price[]): SpendRow[] {
  const results = ledger.reports.filter((report) => report.kind === 'result');
  const runOfResult = new Map<number | null, number>(results.map(({ segment, run }) => [segment, run]));
  const isSettled = ({ segment }: MessageGroup): boolean => segment === null || runOfResult.has(segment);
  const shares = groupBy(
    underAnsweringModels(sharesInForce(ledger), ledger.messages.filter(isSettled)),
    (share) => share.model,
  );
  // In an appended log, only its result may show that a turn was a new run's.
  const placed = ledger.messages.map((group) => ({ ...group, run: runOfResult.get(group.segment) ?? group.run }));
  const messages = groupBy(placed, (group) => group.model);

  return [...new Set([...shares.keys(), ...messages.keys()])]
    .flatMap((model) => {
      const reported = shares.get(model) ?? [];
      const isRegional = hasRegionalPremium(model) && reported.some((share) => share.isRegional);
      const own = atRegionalPrice(messages.get(model) ?? [], isRegional);
      const pending = own.filter((group) => !isSettled(group));
      return settleModel(model, atRegionalPrice(reported, isRegional), own.filter(isSettled), pending, prices);
    })
    .filter((row) => !isSameSpend(row, NO_SPEND));
}
