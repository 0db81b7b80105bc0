'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { Bars, KEYBOARD_HELP } from './bars';
import { AXIS, ChartTooltip, Legend } from './chart';
import type { Series } from './series';

export interface Bucket {
  from: number;
  to: number;
  label: string;
  isUnfinished: boolean;
  /** There is one value for each series, in the same order. */
  values: number[];
  total: ReactNode;
}

interface StackedBarsProps {
  title: string;
  buckets: Bucket[];
  series: Series[];
  format(value: number): string;
  /** A shorter format for the axis. Without one, the axis shows only whole numbers. */
  formatTick?(value: number): string;
  /** Returns the link to the sessions in one segment of a bar or, without `series`, in the whole bar. */
  hrefOf(bucket: Bucket, series?: Series): string;
}

export function StackedBars({ title, buckets, series, format, formatTick, hrefOf }: StackedBarsProps): ReactNode {
  const router = useRouter();
  const bucketAt = (from: unknown): Bucket | undefined => buckets.find((bucket) => bucket.from === from);
  const tooltipOf = (bucket: Bucket | undefined): ReactNode =>
    bucket && (
      <ChartTooltip
        title={`${bucket.label}${bucket.isUnfinished ? ', so far' : ''}`}
        total={bucket.total}
        rows={series.flatMap((one, index) =>
          bucket.values[index] ? { ...one, value: format(bucket.values[index]) } : [],
        )}
      />
    );
  return (
    <>
      <BarChart
        responsive
        title={title}
        desc={KEYBOARD_HELP}
        data={buckets}
        className="h-64 w-full"
        margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...AXIS}
          dataKey="from"
          minTickGap={28}
          interval="equidistantPreserveEnd"
          tickFormatter={(from) => bucketAt(from)?.label ?? ''}
        />
        <YAxis
          {...AXIS}
          width="auto"
          allowDecimals={formatTick !== undefined}
          tickFormatter={(value) => (formatTick ?? format)(value)}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--color-sunken)' }}
          content={({ label }) => tooltipOf(bucketAt(label))}
        />
        <Bars
          items={buckets}
          keyOf={({ from }) => from}
          segmentsOf={({ values }) => series.map(({ colour }, index) => ({ colour, value: values[index] ?? 0 }))}
          isPale={({ isUnfinished }) => isUnfinished}
          maxWidth={56}
          onOpen={(bucket, index) => router.push(hrefOf(bucket, index === undefined ? undefined : series[index]))}
        />
      </BarChart>
      <Legend series={series} note={buckets.at(-1)?.isUnfinished && 'The last bar is paler: it is not over'} />
    </>
  );
}
