'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Bar, BarChart, type BarShapeProps, CartesianGrid, Rectangle, Tooltip, XAxis, YAxis } from 'recharts';
import { dayOf, formatDay, startOfDay } from '@/app/_data/days';
import { Money } from '@/app/_ui/figures';
import { formatUsd } from '@/lib/format';
import { withParams } from '@/lib/paths';
import type { Day, Series } from './series';

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-faint)', fontSize: 12 } };
const AXIS_DOLLARS = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 3,
});

export function sessionsOfDay(day: string, project?: string | null): string {
  return withParams('/sessions', {
    project,
    from: dayOf(day).toISOString(),
    to: startOfDay(dayOf(day), 1).toISOString(),
  });
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span className="mr-2 inline-block size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}

function DayTooltip({ day, series }: { day?: Day; series: Series[] }): ReactNode {
  if (!day) return null;
  const rows = series
    .map((one, index) => ({ ...one, dollars: day.dollars[index] ?? 0 }))
    .filter(({ dollars }) => dollars > 0);
  return (
    <div className="min-w-48 rounded-control border bg-panel px-3 py-2 text-small shadow-md">
      <p className="flex justify-between gap-6 font-medium">
        {formatDay(dayOf(day.key))}
        {day.isUnfinished && ', so far'}
        {day.total ? <Money of={day.total} /> : <span>{formatUsd(0)}</span>}
      </p>
      {rows.map(({ label, colour, dollars }) => (
        <p key={label} className="flex items-center text-soft">
          <Swatch colour={colour} />
          {label}
          <span className="ml-auto pl-6 tabular-nums">{formatUsd(dollars)}</span>
        </p>
      ))}
    </div>
  );
}

function Segment(props: BarShapeProps): ReactNode {
  return <Rectangle {...props} fillOpacity={(props.payload as Day).isUnfinished ? 0.45 : 1} />;
}

export function DailyChart({ days, series }: { days: Day[]; series: Series[] }): ReactNode {
  const router = useRouter();
  return (
    <>
      <BarChart
        responsive
        title="Cost by day and project, in US dollars"
        data={days}
        className="h-64 w-full"
        margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
        maxBarSize={56}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...AXIS}
          dataKey="key"
          minTickGap={28}
          interval="equidistantPreserveEnd"
          tickFormatter={(key: string) => formatDay(dayOf(key))}
        />
        <YAxis {...AXIS} width="auto" tickFormatter={(dollars: number) => AXIS_DOLLARS.format(dollars)} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--color-sunken)' }}
          content={({ label }) => <DayTooltip day={days.find(({ key }) => key === label)} series={series} />}
        />
        {series.map(({ project, label, colour }, index) => (
          <Bar
            key={label}
            name={label}
            stackId="cost"
            dataKey={(day: Day) => day.dollars[index]}
            fill={colour}
            shape={Segment}
            cursor="pointer"
            isAnimationActive={false}
            onClick={({ payload }) => router.push(sessionsOfDay((payload as Day).key, project))}
          />
        ))}
      </BarChart>
      <ul className="mt-2 flex flex-wrap gap-x-4 text-small text-soft">
        {series.map(({ label, colour }) => (
          <li key={label} className="wrap-anywhere">
            <Swatch colour={colour} />
            {label}
          </li>
        ))}
        <li className="text-faint sm:ml-auto">Today is paler: it is not over</li>
      </ul>
    </>
  );
}
