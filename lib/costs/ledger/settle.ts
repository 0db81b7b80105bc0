// Settles one session's messages against what the CLI reported. The rules are in docs/costs.md.
import { compoundKey, groupBy, mergeBy } from '@/lib/group';
import { beyond, isEmpty, smaller, sumTokens, tokenCount } from '@/lib/wire/tokens';
import { apportion, sum } from '../money';
import type { Price } from '../prices/built-in';
import { type Bill, billFor, billTotal, CHARGES, type Terms } from '../prices/pricing';
import { isSameSpend, mergeSpend, NO_SPEND, quarterOf, type Spend } from '../spend';
import { underAnsweringModels } from './aliases';
import { type Itemisable, itemise } from './itemise';
import { type Inheritance, savedShares } from './saved-totals';
import type { Report, Share } from './shares';

/** Messages that are alike in all that matters here, summed. */
export interface MessageGroup extends Terms, Itemisable {
  model: string;
  stretch: number | null;
  run: number;
}

export interface Ledger {
  messages: MessageGroup[];
  reports: Report[];
  inheritance: Inheritance;
}

export interface SpendRow extends Spend {
  run: number;
  quarter: number;
  model: string;
}

interface DatedShare extends Share {
  at: number;
  stretch?: number;
  run?: number;
  fast?: boolean;
  usOnly?: boolean;
  incomplete?: boolean;
}

interface Entry extends Terms, Itemisable {
  run: number;
  estimated?: boolean;
}

/** A stream's results are the better record, so a transcript's totals count only where there is no stream. */
function datedShares({ messages, reports, inheritance }: Ledger): DatedShare[] {
  const results = reports.filter((report) => report.kind === 'result');
  const hasStream = results.length > 0 || messages.some((group) => group.stretch !== null);
  const saved = reports.filter((report) => report.kind === 'saved');
  const dated = hasStream ? results : savedShares(saved, inheritance);
  return dated.flatMap(({ shares, ...when }) => shares.map((share) => ({ ...when, ...share })));
}

/** The tokens that the shares hold beyond the messages, each placed at the result that reported them. */
function excessEntries(shares: DatedShare[], messages: MessageGroup[]): Entry[] {
  const byStretch = new Map(shares.map((share) => [share.stretch ?? -1, share]));
  const covered = groupBy(messages, ({ stretch, at }) =>
    stretch === null ? shares.find((share) => share.at >= at) : byStretch.get(stretch),
  );
  let unplaced = beyond(
    sumTokens(shares.map((share) => share.tokens)),
    sumTokens(messages.map((group) => group.tokens)),
  );

  return shares.map((share) => {
    const own = covered.get(share) ?? [];
    const tokens = smaller(unplaced, beyond(share.tokens, sumTokens(own.map((group) => group.tokens))));
    unplaced = beyond(unplaced, tokens);
    // Mostly these are the output tokens of the turn's own messages, so they are priced like its last.
    const { fast = false, usOnly = false, promptSize = 0 } = own.at(-1) ?? { ...share, promptSize: 0 };
    const subagent = own.length > 0 && own.every((group) => group.subagent);
    return {
      at: share.at,
      run: share.run ?? 0,
      fast,
      usOnly,
      promptSize,
      tokens,
      subagent,
      estimated: share.incomplete,
    };
  });
}

/** What the CLI reported, plus our price for the tokens that it did not report. */
function settledCost(shares: DatedShare[], entries: Entry[], bills: (Bill | undefined)[]): number {
  const priced = shares.filter((share) => share.costNanos !== null);
  const all = sumTokens(entries.map((entry) => entry.tokens));
  const unreported = beyond(all, sumTokens(priced.map((share) => share.tokens)));
  const ours = CHARGES.map(
    (charge) => sum(bills.map((bill) => bill?.[charge] ?? 0)) * (unreported[charge] / (all[charge] || 1)),
  );
  return sum(priced.map((share) => share.costNanos ?? 0)) + Math.round(sum(ours));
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

  const entries: Entry[] = [...settled, ...excessEntries(shares, settled)];
  const bills = entries.map(billOf);
  const weights = entries.map((entry, index) => (bills[index] ? billTotal(bills[index]) : tokenCount(entry.tokens)));
  const costs = apportion(settledCost(shares, entries, bills), weights);
  const rows = [
    ...entries.map((entry, index) => rowOf(entry, bills[index], costs[index])),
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
  const runOfResult = new Map<number | null, number>(results.map(({ stretch, run }) => [stretch, run]));
  const isSettled = ({ stretch }: MessageGroup): boolean => stretch === null || runOfResult.has(stretch);
  const shares = groupBy(
    underAnsweringModels(datedShares(ledger), ledger.messages.filter(isSettled)),
    (share) => share.model,
  );
  // In an appended log, only its result may show that a turn was a new run's.
  const placed = ledger.messages.map((group) => ({ ...group, run: runOfResult.get(group.stretch) ?? group.run }));
  const messages = groupBy(placed, (group) => group.model);

  return [...new Set([...shares.keys(), ...messages.keys()])]
    .flatMap((model) => {
      const own = messages.get(model) ?? [];
      const pending = own.filter((group) => !isSettled(group));
      return settleModel(model, shares.get(model) ?? [], own.filter(isSettled), pending, prices);
    })
    .filter((row) => !isSameSpend(row, NO_SPEND));
}
