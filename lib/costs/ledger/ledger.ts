import { beyond, type Tokens } from '@/lib/wire/tokens';
import type { Terms } from '../prices/pricing';
import type { Itemisable } from './itemise';
import { type Inheritance, savedShares } from './saved-totals';
import { coversPrompt, type Report, type Share, tokensOf } from './shares';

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

export interface DatedShare extends Share {
  at: number;
  stretch?: number;
  run?: number;
  fast?: boolean;
  usOnly?: boolean;
  incomplete?: boolean;
}

const dated = (reports: (Omit<DatedShare, keyof Share> & { shares: Share[] })[]): DatedShare[] =>
  reports.flatMap(({ shares, ...when }) => shares.map((share) => ({ ...when, ...share })));

/** A stream's results are the better record, so a transcript's totals count only for what came before the stream. */
export function sharesInForce({ messages, reports, inheritance }: Ledger): DatedShare[] {
  const results = reports.filter((report) => report.kind === 'result');
  const saved = reports.filter((report) => report.kind === 'saved');
  const streamed = messages.filter((group) => group.stretch !== null);
  if (results.length === 0 && streamed.length === 0) return dated(savedShares(saved, inheritance));

  const later = dated(results);
  const earlier = dated(
    savedShares(
      saved.filter(({ precedesStream }) => precedesStream),
      inheritance,
    ),
  );
  const firstStretch = results[0]?.stretch ?? Number.POSITIVE_INFINITY;
  // A bare result shares no message with its run's transcript, and so can come after that run's own total.
  const beginsWithMessages = streamed.some(({ stretch }) => stretch !== null && stretch <= firstStretch);
  const ofFirst = (items: { stretch?: number | null; tokens: Tokens }[]): Tokens =>
    tokensOf(items.filter(({ stretch }) => stretch === firstStretch));
  // An inherited total that went unnoticed holds them already.
  const isInResults = coversPrompt(beyond(ofFirst(later), ofFirst(streamed)), tokensOf(earlier));
  return beginsWithMessages && !isInResults ? [...earlier, ...later] : later;
}
