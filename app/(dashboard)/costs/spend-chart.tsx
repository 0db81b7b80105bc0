'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { dayKey, formatDay, formatHour, startOfDay, startOfHour } from '@/app/_data/days';
import { useNow } from '@/app/_data/use-now';
import { formatAxisUsd } from '@/app/_ui/chart';
import { Select } from '@/app/_ui/controls';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money } from '@/app/_ui/figures';
import { useFilterChoices } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import { type Series, valuesOf } from '@/app/_ui/series';
import { type Bucket, StackedBars } from '@/app/_ui/stacked-bars';
import { formatUsd } from '@/lib/base/format';
import type { Params } from '@/lib/base/paths';
import { HOUR, toIso } from '@/lib/base/time';
import type { TimeUnit } from '@/lib/costs/days';
import type { CostReport } from '@/lib/views/costs/report';
import { dayCountOf, isWholeDays, type Range, startOfMonth } from './range';
import { type CostView, filterFor } from './use-cost-view';

interface Unit {
  startOf(time: Date): Date;
  next(start: Date): Date;
  keyOf(start: Date): string;
  labelOf(start: Date, range: Range): string;
}

const UNITS: Record<TimeUnit, Unit> = {
  hour: {
    startOf: startOfHour,
    next: (start) => new Date(start.getTime() + HOUR),
    keyOf: (start) => start.toISOString(),
    labelOf: (start, { from, to }) =>
      to > startOfDay(from, 1) ? `${formatDay(start)}, ${formatHour(start)}` : formatHour(start),
  },
  day: { startOf: startOfDay, next: (start) => startOfDay(start, 1), keyOf: dayKey, labelOf: formatDay },
  month: {
    startOf: startOfMonth,
    next: (start) => startOfMonth(start, 1),
    keyOf: (start) => dayKey(start).slice(0, 'YYYY-MM'.length),
    labelOf: (start) => start.toLocaleDateString('en-US', { month: 'short', year: 'numeric' }),
  },
};

function unitOf(range: Range): TimeUnit {
  if (dayCountOf(range) <= (isWholeDays(range) ? 1 : 3)) return 'hour';
  return dayCountOf(range) <= 125 ? 'day' : 'month';
}

/** Returns a bucket for every period of the range up to now, including those with no spend. */
function bucketsOf({ groups }: CostReport, { range, dollarsOf }: CostView, series: Series[], now: number): Bucket[] {
  const { startOf, next, keyOf, labelOf } = UNITS[unitOf(range)];
  const buckets: Bucket[] = [];
  for (let start = startOf(range.from); start < range.to && start.getTime() <= now; start = next(start)) {
    const group = groups.find(({ key }) => key === keyOf(start));
    const to = Math.min(next(start).getTime(), range.to.getTime());
    buckets.push({
      from: Math.max(start.getTime(), range.from.getTime()),
      to,
      label: labelOf(start, range),
      isUnfinished: to > now,
      values: valuesOf(series, group?.groups?.map((part) => ({ key: part.key, value: dollarsOf(part) })) ?? []),
      total: group ? <Money of={group} dollars={dollarsOf(group)} /> : formatUsd(0),
    });
  }
  return buckets;
}

function StackSelect({ view: { by, change } }: { view: CostView }): ReactNode {
  const values = useFilterChoices();
  const choices = useCatalog().dimensions.flatMap(({ name, label, plural, hasKeys }) => {
    const title = `By ${label.toLowerCase()}`;
    if (!hasKeys) return { value: name, label: title };
    const keys = new Set(values?.[plural].map((pair) => pair.replace(/=.*/s, '')));
    return [...keys].map((key) => ({ value: `${name}:${key}`, label: `${title} ${key}` }));
  });
  return <Select label="Stack by" value={by} choices={choices} onChange={(chosen) => change({ by: chosen })} />;
}

export function SpendChart({ view, series }: { view: CostView; series: Series[] }): ReactNode {
  const { by, scope, range, sessionsHref } = view;
  const now = useNow();
  const params = { ...scope, groupBy: unitOf(range), thenBy: by };
  const query = useApi<CostReport>('/costs', params, { isCostly: true });
  function filterOf(one?: Series): Params {
    if (one?.key !== undefined) return filterFor(by, one.key);
    return one ? { exceptBy: by, except: JSON.stringify(series.flatMap(({ key }) => key ?? [])) } : {};
  }
  const aside = (
    <>
      <span className="max-md:hidden">{scope.timeZone}</span>
      <ExportLinks what="the chart" path="/costs" params={params} />
      <span className="text-body text-ink">
        <StackSelect view={view} />
      </span>
    </>
  );
  return (
    <Panel title={`Cost by ${unitOf(range)}`} aside={aside} padded>
      <Loaded query={query}>
        {(report) => (
          <StackedBars
            title={`Cost over time by ${by}, in US dollars`}
            buckets={bucketsOf(report, view, series, now)}
            series={series}
            format={formatUsd}
            formatTick={formatAxisUsd}
            hrefOf={({ from, to }, one) => sessionsHref({ from: toIso(from), to: toIso(to), ...filterOf(one) })}
          />
        )}
      </Loaded>
    </Panel>
  );
}
