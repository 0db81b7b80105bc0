import type { Terms } from '@/lib/pricing/pricing';
import { beyond } from '@/lib/wire/tokens';
import type { Itemisable } from './itemise';
import { type Inheritance, savedShares } from './saved-totals';
import { coversPrompt, type Report, type ResultReport, type SavedReport, type Share, tokensOf } from './shares';

/** The sum of messages that have the same model, run, segment, quarter hour and price tier. */
export interface MessageGroup extends Terms, Itemisable {
  model: string;
  segment: number | null;
  run: number;
}

export interface Ledger {
  messages: MessageGroup[];
  reports: Report[];
  inheritance: Inheritance;
}

export interface DatedShare extends Share {
  at: number;
  segment?: number;
  run?: number;
  fast?: boolean;
  usOnly?: boolean;
  incomplete?: boolean;
}

const dated = (reports: (Omit<DatedShare, keyof Share> & { shares: Share[] })[]): DatedShare[] =>
  reports.flatMap(({ shares, ...when }) => shares.map((share) => ({ ...when, ...share })));

/**
 * Returns true if a result may already include a transcript's saved total. That is so if the result has no messages of
 * its own, as with `--output-format json`, or if it reports at least that total beyond its messages.
 */
function mayRepeat({ shares, segment }: ResultReport, { totals }: SavedReport, messages: MessageGroup[]): boolean {
  if (shares.length === 0) return false;
  const own = messages.filter((group) => group.segment === segment);
  return own.length === 0 || coversPrompt(beyond(tokensOf(shares), tokensOf(own)), tokensOf(totals));
}

/** A stream's results are the better record, so a transcript's totals count only for what came before the stream. */
export function sharesInForce({ messages, reports, inheritance }: Ledger): DatedShare[] {
  const results = reports.filter((report) => report.kind === 'result');
  const hasStream = results.length > 0 || messages.some((group) => group.segment !== null);
  const saved = reports.filter((report) => report.kind === 'saved').filter((one) => one.precedesStream || !hasStream);
  const last = saved.at(-1);
  const isRepeated = last !== undefined && results.some((result) => mayRepeat(result, last, messages));
  return dated([...(isRepeated ? [] : savedShares(saved, inheritance)), ...results]);
}
