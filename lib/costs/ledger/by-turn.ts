import { groupBy } from '@/lib/base/collections';
import { beyond, isEmpty } from '@/lib/wire/tokens';
import type { Ledger, MessageGroup } from './ledger';
import { type ResultReport, tokensOf } from './shares';

function coversOwnMessages({ shares, incomplete }: ResultReport, messages: MessageGroup[]): boolean {
  if (incomplete || shares.some(({ isRegional, tokens, costNanos }) => isRegional || (isEmpty(tokens) && costNanos)))
    return false;
  return [...groupBy(messages, ({ model }) => model)].every(([model, own]) => {
    const share = shares.find((one) => one.model === model);
    return share !== undefined && isEmpty(beyond(tokensOf(own), share.tokens));
  });
}

/**
 * Returns true if settling each turn alone gives the same spend as settling the ledger whole. That needs every message to
 * be from a stream, and every result to cover the messages of its own turn.
 */
export function settlesByTurn({ messages, reports }: Pick<Ledger, 'messages' | 'reports'>): boolean {
  const bySegment = groupBy(messages, ({ segment }) => segment);
  return (
    !bySegment.has(null) &&
    reports.every((report) =>
      report.kind === 'saved' ? !report.precedesStream : coversOwnMessages(report, bySegment.get(report.segment) ?? []),
    )
  );
}
