import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { ApiError } from '../_data/api';
import { TextLink } from './controls';
import { Empty } from './empty';
import { Notice } from './notice';

/** The fade is delayed, so that a quick response does not make the page flicker. */
const FADED = '*:pointer-events-none *:opacity-40 *:transition-opacity *:delay-150';

/**
 * Shows a query's data, and keeps showing it while a refresh is slow or failing. When the query's parameters change,
 * the old data is faded until the new data arrives.
 */
export function Loaded<Data>({
  query,
  list,
  children,
}: {
  query: UseQueryResult<Data>;
  /** A page about one item links to this list if the item does not exist. */
  list?: { href: string; label: string };
  children(data: Data): ReactNode;
}): ReactNode {
  if (query.data !== undefined) {
    return (
      <div aria-busy={query.isPlaceholderData} className={clsx('contents', query.isPlaceholderData && FADED)}>
        {children(query.data)}
      </div>
    );
  }
  if (list && query.error instanceof ApiError && query.error.status === 404) {
    return (
      <Empty title={query.error.message} headingLevel="h1">
        <TextLink href={list.href}>{list.label}</TextLink>
      </Empty>
    );
  }
  if (query.error) {
    return (
      <div role="alert" className="p-gutter">
        <Notice tone="bad">{query.error.message}</Notice>
      </div>
    );
  }
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-4 p-gutter motion-safe:animate-pulse">
      {['w-2/3', 'w-5/6', 'w-1/2'].map((width) => (
        <div key={width} className={`h-3 rounded-sm bg-line ${width}`} />
      ))}
    </div>
  );
}
