import type { ReactNode } from 'react';
import { formatCount, formatUsd } from '@/lib/base/format';

/** More spend is neither good nor bad, so it has no colour. */
export function Change({ dollars, before }: { dollars: number; before: number | undefined }): ReactNode {
  if (before === undefined) return null;
  const percent = Math.round((dollars / before - 1) * 100);
  const sign = percent > 0 ? '+' : percent < 0 ? '−' : '±';
  return (
    <span className="relative tabular-nums" title={`${formatUsd(before)} in the period before`}>
      {before > 0 ? `${sign}${formatCount(Math.abs(percent))}%` : dollars > 0 ? 'New' : '–'}
    </span>
  );
}
