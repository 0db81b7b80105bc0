'use client';

import type { ReactNode } from 'react';
import { formatDay, formatHour } from '@/app/_data/days';
import { useNow } from '@/app/_data/use-now';
import { seriesOf, valuesOf } from '@/app/_ui/series';
import { type Bucket, StackedBars } from '@/app/_ui/stacked-bars';
import { groupBy, sum } from '@/lib/base/collections';
import { formatCount } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import { DAY, HOUR, toIso } from '@/lib/base/time';
import type { HealthReport } from '@/lib/views/health/report';

export function RetryChart({ report, project }: { report: HealthReport; project: string | null }): ReactNode {
  const now = useNow();
  const { bucketMs, counts } = report.retries;
  const start = Date.parse(report.from);
  const parts = counts.map(({ at, httpStatus, retries }) => ({
    from: Date.parse(at),
    key: httpStatus ? `HTTP ${httpStatus}` : 'No answer',
    value: retries,
  }));
  const totals = [...groupBy(parts, ({ key }) => key)].map(([key, own]) => ({
    key,
    total: sum(own.map(({ value }) => value)),
  }));
  const series = seriesOf(totals.sort((a, b) => b.total - a.total).map(({ key }) => key));

  const labelOf = (at: Date): string => {
    if (bucketMs === HOUR) return formatHour(at);
    // After a daylight saving change, a day's bucket can begin an hour before midnight.
    return bucketMs === DAY ? formatDay(new Date(at.getTime() + HOUR)) : `${formatDay(at)}, ${formatHour(at)}`;
  };
  const buckets = Array.from({ length: Math.floor((now - start) / bucketMs) + 1 }, (_, index): Bucket => {
    const from = start + index * bucketMs;
    const values = valuesOf(
      series,
      parts.filter((part) => part.from === from),
    );
    return {
      from,
      to: from + bucketMs,
      label: labelOf(new Date(from)),
      isUnfinished: from + bucketMs > now,
      values,
      total: formatCount(sum(values)),
    };
  });
  return (
    <StackedBars
      title="Retries over time, by HTTP status"
      buckets={buckets}
      series={series}
      format={formatCount}
      hrefOf={({ from, to }) => withParams('/sessions', { project, from: toIso(from), to: toIso(to), retried: 'true' })}
    />
  );
}
