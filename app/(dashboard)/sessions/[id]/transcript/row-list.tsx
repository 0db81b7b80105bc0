'use client';

import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useCallback, useEffect, useRef } from 'react';
import { Button } from '@/app/_ui/controls';
import type { Row } from './rows';
import type { Edge } from './use-event-window';
import { useFollow } from './use-follow';
import { type ScrollRequest, useScrollRequest } from './use-scroll-request';

interface RowListProps {
  rows: Row[];
  currentKey?: string;
  scrollRequest?: ScrollRequest;
  isFollowing: boolean;
  /** The list keeps this up to date with the first row that is in view. */
  topRow: RefObject<Row | undefined>;
  /** These are the ends of the list that have more events beyond them. */
  edges: Edge[];
  loading: 'ready' | 'busy' | 'failed';
  onNear(edge: Edge): void;
  onUserScroll(isAtEnd: boolean): void;
  children(row: Row): ReactNode;
}

const ROW_HEIGHT = 32;
const NEAR_ROWS = 15;
const PADDING = 8;

export function RowList({
  rows,
  currentKey,
  scrollRequest,
  isFollowing,
  topRow,
  edges,
  loading,
  onNear,
  onUserScroll,
  children,
}: RowListProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingStart: PADDING + (edges.includes('earlier') ? ROW_HEIGHT : 0),
    paddingEnd: PADDING + (edges.includes('later') ? ROW_HEIGHT : 0),
    // This keeps the visible rows in place when earlier ones are loaded. `useFollow` follows the end of the list.
    anchorTo: 'end',
    scrollEndThreshold: -1,
  });
  const items = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};

  useScrollRequest(virtualizer, rows, scrollRequest);
  const visibleHeight = virtualizer.scrollRect?.height ?? 0;
  const handlers = useFollow(scroller, { isFollowing, rows, height, visibleHeight, onUserScroll });

  useEffect(() => {
    topRow.current = rows[startIndex];
    if (loading !== 'ready') return;
    // The virtualizer's range is a frame old, so the scroll position is checked too in case the list has just jumped.
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    if (edges.includes('earlier') && startIndex < NEAR_ROWS && scrollTop < 2 * clientHeight) onNear('earlier');
    if (edges.includes('later') && endIndex >= rows.length - NEAR_ROWS && scrollHeight - scrollTop < 3 * clientHeight)
      onNear('later');
  }, [rows, startIndex, endIndex, edges, loading, onNear, topRow]);

  return (
    <section
      ref={scroller}
      aria-label="Events"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      {...handlers}
      // A box of output leaves room for its call's heading and input.
      className="relative max-h-[max(24rem,100dvh-20rem)] min-h-24 scroll-mt-28 scroll-mb-4 overflow-y-auto pl-2 [--box-height:clamp(12rem,100dvh-32rem,24rem)] [overflow-anchor:none]"
    >
      {edges.map((edge) => (
        <p
          key={edge}
          className="absolute z-1 flex h-8 items-center gap-2 px-2 text-faint"
          style={{ top: edge === 'earlier' ? PADDING : height - PADDING - ROW_HEIGHT }}
        >
          {loading === 'failed' ? (
            <>
              The {edge} events could not be loaded.
              <Button small onClick={() => onNear(edge)}>
                Try again
              </Button>
            </>
          ) : (
            `Loading ${edge} events…`
          )}
        </p>
      ))}
      <ol className="relative" style={{ height }}>
        {items.map(({ index, key, start }) => {
          const row = rows[index] as Row;
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              data-depth={row.depth}
              aria-busy={(row.type === 'draft' && !row.isCutShort) || undefined}
              aria-current={row.key === currentKey || undefined}
              className="absolute top-0 left-0 w-full rounded-control aria-[current]:outline aria-[current]:outline-active/50 aria-[current]:-outline-offset-1"
              style={{ transform: `translateY(${start}px)` }}
            >
              {children(row)}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
