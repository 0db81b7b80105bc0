'use client';

import type { ReactNode } from 'react';
import { formatAgo, formatCompact, formatCount, formatDuration, formatMarkedUsd } from '@/lib/base/format';
import type { CostFigures } from '@/lib/costs/figures';
import { useNow } from '../_data/use-now';

interface MoneyProps {
  of: CostFigures;
  /** A sum that is made of `of`, and so has its marks. By default its `costUsd`. */
  dollars?: number;
}

export function Money({ of: cost, dollars = cost.costUsd }: MoneyProps): ReactNode {
  const notes = [
    `$${dollars.toFixed(6)}`,
    cost.estimated && 'Estimated: some requests have had no result from the CLI.',
    cost.unpriced && 'A model here has no price, so the true sum may differ.',
    cost.subscriptionUsd > 0 && 'Includes subscription use, at what the API would have charged.',
  ];
  return (
    <span className="relative tabular-nums" title={notes.filter(Boolean).join('\n')}>
      {formatMarkedUsd(dollars, cost)}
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
