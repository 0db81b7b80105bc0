'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Bar, BarChart, type BarShapeProps, CartesianGrid, Rectangle, Tooltip, XAxis, YAxis } from 'recharts';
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
  /** Returns the link to the sessions in one segment of a bar. */
  hrefOf(bucket: Bucket, series: Series): string;
}

function Segment(props: BarShapeProps): ReactNode {
  return <Rectangle {...props} fillOpacity={(props.payload as Bucket).isUnfinished ? 0.45 : 1} />;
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
        data={buckets}
        className="h-64 w-full"
        margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
        maxBarSize={56}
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
        {series.map((one, index) => (
          <Bar
            key={one.colour}
            name={one.label}
            stackId="all"
            dataKey={(bucket: Bucket) => bucket.values[index]}
            fill={one.colour}
            shape={Segment}
            cursor="pointer"
            isAnimationActive={false}
            onClick={({ payload }) => router.push(hrefOf(payload as Bucket, one))}
          />
        ))}
      </BarChart>
      <Legend series={series} note={buckets.at(-1)?.isUnfinished && 'The last bar is paler: it is not over'} />
    </>
  );
}
