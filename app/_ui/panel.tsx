import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/base/format';

interface PanelProps {
  title: string;
  count?: number;
  aside?: ReactNode;
  /** Tables and lists run to the panel's edges, and other content needs padding. */
  padded?: boolean;
  children: ReactNode;
}

export function Panel({ title, count, aside, padded, children }: PanelProps): ReactNode {
  return (
    <section aria-label={title} className="min-w-0 overflow-clip rounded-panel border bg-panel">
      <div className="flex min-h-10 flex-wrap items-center gap-2 border-b px-gutter py-1">
        <h2 className="wrap-anywhere font-semibold">{title}</h2>
        {count !== undefined && (
          <span className="rounded-full bg-sunken px-2 text-small text-soft tabular-nums">{formatCount(count)}</span>
        )}
        <div className="ml-auto flex items-center gap-3 text-faint text-small">{aside}</div>
      </div>
      <div className={clsx(padded && 'p-gutter')}>{children}</div>
    </section>
  );
}

/** A line of text for a panel without padding, shown under its table or instead of it. */
export function PanelNote({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-gutter py-3 text-soft not-first:border-t not-first:py-2">{children}</p>;
}

export function PageHeader({
  title,
  parent,
  children,
}: {
  title: string;
  parent?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2">
      {parent && (
        <nav aria-label="Breadcrumb" className="text-faint text-title">
          {parent} /
        </nav>
      )}
      <h1 className="wrap-anywhere mr-auto font-semibold text-title">{title}</h1>
      <div className="flex flex-wrap items-center gap-2">{children}</div>
    </div>
  );
}

export function Stats({ children }: { children: ReactNode }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-clip rounded-panel border bg-line md:grid-cols-4">{children}</dl>
  );
}

export function Stat({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="bg-panel px-gutter py-3">
      <dt className="text-faint text-small">{label}</dt>
      <dd className="font-semibold text-figure tabular-nums">{children}</dd>
      {note && <dd className="text-faint text-small">{note}</dd>}
    </div>
  );
}

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">{children}</dl>;
}

/** Renders nothing if there is no value. */
export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    children && (
      <>
        <dt className="wrap-anywhere max-w-40 text-faint">{label}</dt>
        <dd className="wrap-anywhere text-right">{children}</dd>
      </>
    )
  );
}
