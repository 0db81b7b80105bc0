// Matches one model's reported shares with the messages that they stand for.
import { groupBy } from '@/lib/base/collections';
import { beyond, isEmpty, smaller } from '@/lib/wire/tokens';
import type { Terms } from '../prices/pricing';
import type { Itemisable } from './itemise';
import type { DatedShare, MessageGroup } from './ledger';
import { tokensOf } from './shares';

export interface Entry extends Terms, Itemisable {
  run: number;
  estimated?: boolean;
}

/** Shares, the messages before them, and the tokens that they hold beyond those. */
export interface Account {
  shares: DatedShare[];
  entries: Entry[];
}

function accountOfEach(shares: DatedShare[], messages: MessageGroup[]): Account[] {
  const bySegment = new Map(shares.map((share) => [share.segment ?? -1, share]));
  const covered = groupBy(messages, ({ segment, at }) =>
    segment === null ? shares.find((share) => share.at >= at) : bySegment.get(segment),
  );
  let unplaced = beyond(tokensOf(shares), tokensOf(messages));

  const accounts = shares.map((share) => {
    const own = covered.get(share) ?? [];
    const tokens = smaller(unplaced, beyond(share.tokens, tokensOf(own)));
    unplaced = beyond(unplaced, tokens);
    // Mostly these are the output tokens of the turn's own messages, so they are priced like its last.
    const { fast = false, usOnly = false, promptSize = 0 } = own.at(-1) ?? { ...share, promptSize: 0 };
    const subagent = own.length > 0 && own.every((group) => group.subagent);
    const { at, run = 0, incomplete: estimated } = share;
    return { shares: [share], entries: [...own, { at, run, fast, usOnly, promptSize, tokens, subagent, estimated }] };
  });
  return [...accounts, { shares: [], entries: covered.get(undefined) ?? [] }];
}

/** With `--output-format json` the messages are only in the transcript, and come before anything shows their run. */
const inRunOfReport = ({ shares, entries }: Account): Account => ({
  shares,
  entries: entries.map((entry) => ({ ...entry, run: shares[0]?.run ?? entry.run })),
});

function isBalanced({ shares, entries }: Account): boolean {
  const [reported, placed] = [tokensOf(shares), tokensOf(entries)];
  return !isEmpty(placed) && isEmpty(beyond(reported, placed)) && isEmpty(beyond(placed, reported));
}

/** A report that matches its tokens keeps its dollars, whatever comes later. The others can only be settled as one. */
export function accountsOf(shares: DatedShare[], messages: MessageGroup[]): Account[] {
  const byBalance = groupBy(accountOfEach(shares, messages), isBalanced);
  const [balanced = [], rest = []] = [byBalance.get(true), byBalance.get(false)];
  return [
    ...balanced.map(inRunOfReport),
    { shares: rest.flatMap(({ shares }) => shares), entries: rest.flatMap(({ entries }) => entries) },
  ];
}
