// Matches one model's reported shares with the messages that they cover.
import { groupBy } from '@/lib/base/collections';
import type { Terms } from '@/lib/pricing/pricing';
import { beyond, isEmpty, smaller } from '@/lib/wire/tokens';
import type { Itemisable } from './itemise';
import type { DatedShare, MessageGroup } from './ledger';
import { tokensOf } from './shares';

export interface Entry extends Terms, Itemisable {
  run: number;
  estimated?: boolean;
}

/**
 * Some shares, with an entry for each message group that they cover and one for the tokens that they report beyond
 * those.
 */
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
    // The extra tokens are mostly the output of the turn's own messages, so they are priced like its last message.
    const { fast = false, usOnly = false, promptSize = 0 } = own.at(-1) ?? { ...share, promptSize: 0 };
    const subagent = own.length > 0 && own.every((group) => group.subagent);
    const { at, run = 0, incomplete: estimated } = share;
    return { shares: [share], entries: [...own, { at, run, fast, usOnly, promptSize, tokens, subagent, estimated }] };
  });
  return [...accounts, { shares: [], entries: covered.get(undefined) ?? [] }];
}

/** With `--output-format json` the messages are only in the transcript, so they take their run from the result. */
const inRunOfReport = ({ shares, entries }: Account): Account => ({
  shares,
  entries: entries.map((entry) => ({ ...entry, run: shares[0]?.run ?? entry.run })),
});

function isBalanced({ shares, entries }: Account): boolean {
  const [reported, placed] = [tokensOf(shares), tokensOf(entries)];
  return !isEmpty(placed) && isEmpty(beyond(reported, placed)) && isEmpty(beyond(placed, reported));
}

/** A share whose tokens match its messages keeps its own dollar figure. All other shares are settled together. */
export function accountsOf(shares: DatedShare[], messages: MessageGroup[]): Account[] {
  const byBalance = groupBy(accountOfEach(shares, messages), isBalanced);
  const [balanced = [], rest = []] = [byBalance.get(true), byBalance.get(false)];
  return [
    ...balanced.map(inRunOfReport),
    { shares: rest.flatMap(({ shares }) => shares), entries: rest.flatMap(({ entries }) => entries) },
  ];
}
