'use client';

import type { ReactNode } from 'react';
import type { CostFigures } from '@/lib/costs/figures';
import { formatAgo, formatCompact, formatCount, formatDuration, formatUsd } from '@/lib/format';
import { useNow } from '../_data/use-now';

type MoneyProps = { of: Omit<CostFigures, 'tokens'>; figure?: 'costUsd' | 'listCostUsd' };

/** An estimate has a tilde, and a sum that includes a model with no price has an asterisk. */
export function Money({ of: cost, figure = 'costUsd' }: MoneyProps): ReactNode {
  const dollars = cost[figure];
  const notes = [
    `$${dollars.toFixed(6)}`,
    cost.estimated && 'Estimated: some requests have had no result from the CLI.',
    cost.unpriced && 'A model here has no price, so the true sum may differ.',
  ];
  const amount = `${cost.estimated ? '~' : ''}${formatUsd(dollars)}${cost.unpriced ? '*' : ''}`;
  return (
    <span className="relative tabular-nums" title={notes.filter(Boolean).join('\n')}>
      {cost.unpriced && dollars === 0 ? 'unpriced' : amount}
    </span>
  );
}

export function TokenCount({ count }: { count: number }): ReactNode {
  return (
    <span className="relative tabular-nums" title={`${formatCount(count)} tokens`}>
      {formatCompact(count)}
    </span>
  );
}

export const exactTime = (at: string): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });

export function Ago({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={exactTime(at)} className="relative tabular-nums">
      {formatAgo(useNow() - Date.parse(at))}
    </time>
  );
}

export function Ahead({ at }: { at: string }): ReactNode {
  // The page's clock moves in steps, and rounding down would show a time that is already here as still to come.
  const left = Date.parse(at) - Math.max(useNow(), Date.now());
  return (
    <time dateTime={at} title={exactTime(at)} className="relative tabular-nums">
      {left < 1000 ? 'now' : `in ${formatDuration(left)}`}
    </time>
  );
}
