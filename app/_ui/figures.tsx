'use client';

import type { ReactNode } from 'react';
import { formatAgo, formatCompact, formatCount, formatDuration, formatMarkedUsd } from '@/lib/base/format';
import type { CostFigures } from '@/lib/costs/figures';
import { useNow } from '../_data/use-now';

interface MoneyProps {
  of: CostFigures;
  /**
   * An amount derived from `of`, which is marked as estimated or unpriced in the same way. The default is its
   * `costUsd`.
   */
  dollars?: number;
}

export function Money({ of: cost, dollars = cost.costUsd }: MoneyProps): ReactNode {
  const notes = [
    `$${dollars.toFixed(6)}`,
    cost.estimated && 'Estimated: the CLI has reported no total for some requests.',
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

export function TimeUntil({ at }: { at: string }): ReactNode {
  // `useNow` is rounded down, which would show a time that has passed as still to come.
  const left = Date.parse(at) - Math.max(useNow(), Date.now());
  return (
    <time dateTime={at} title={exactTime(at)} className="relative tabular-nums">
      {left < 1000 ? 'now' : `in ${formatDuration(left)}`}
    </time>
  );
}
