import type { ReactNode } from 'react';

export const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-faint)', fontSize: 12 } };

const AXIS_DOLLARS = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 3,
});

export const formatAxisUsd = (dollars: number): string => AXIS_DOLLARS.format(dollars);

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span className="mr-2 inline-block size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}

interface ChartTooltipProps {
  title: ReactNode;
  total?: ReactNode;
  rows: { label: string; colour: string; value: string }[];
}

export function ChartTooltip({ title, total, rows }: ChartTooltipProps): ReactNode {
  return (
    <div
      aria-live="polite"
      className="min-w-48 max-w-80 rounded-control border bg-panel px-3 py-2 text-small shadow-md"
    >
      <p className="flex justify-between gap-6 font-medium">
        {title} <span className="tabular-nums">{total}</span>
      </p>
      {rows.map(({ label, colour, value }) => (
        <p key={label + colour} className="flex items-center text-soft">
          <Swatch colour={colour} />
          <span className="truncate">{label}</span>
          <span className="ml-auto pl-6 tabular-nums">{value}</span>
        </p>
      ))}
    </div>
  );
}

export function Legend({ series, note }: { series: { label: string; colour: string }[]; note?: ReactNode }): ReactNode {
  return (
    <ul className="mt-2 flex flex-wrap gap-x-4 text-small text-soft">
      {series.map(({ label, colour }) => (
        <li key={label + colour} className="wrap-anywhere">
          <Swatch colour={colour} />
          {label}
        </li>
      ))}
      {note && <li className="text-faint sm:ml-auto">{note}</li>}
    </ul>
  );
}
