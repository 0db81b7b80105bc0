'use client';

import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, type RefObject, useCallback, useEffect, useLayoutEffect, useRef } from 'react';
import type { Row } from './rows';
import type { Edge } from './use-event-window';

/** The list scrolls whenever it gets a new object, even one with the same values. */
export type ScrollRequest = { index: number; align: 'start' | 'center' };

interface RowListProps {
  rows: Row[];
  currentKey?: string;
  scrollRequest?: ScrollRequest;
  isFollowing: boolean;
  /** The list keeps this up to date with the first row that is in view. */
  topRow: RefObject<Row | undefined>;
  /** These are the ends of the list at which more events can be loaded. */
  edges: Edge[];
  onNear(edge: Edge): void;
  onUserScroll(isAtEnd: boolean): void;
  children(row: Row): ReactNode;
}

const ROW_HEIGHT = 32;
const NEAR_ROWS = 15;
const AT_END_PIXELS = 8;

export function RowList({
  rows,
  currentKey,
  scrollRequest,
  isFollowing,
  topRow,
  edges,
  onNear,
  onUserScroll,
  children,
}: RowListProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const last = useRef({ top: 0, height: 0 });
  // Until the user touches the list, every scroll event comes from this code.
  const isTouched = useRef(false);
  const noteTouch = (): void => {
    isTouched.current = true;
  };
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingStart: 8,
    paddingEnd: 8,
    // This keeps the visible rows in place when earlier ones are loaded. An effect below follows the end of the list.
    anchorTo: 'end',
    scrollEndThreshold: -1,
  });
  const items = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};

  useLayoutEffect(() => {
    if (scrollRequest) virtualizer.scrollToIndex(scrollRequest.index, { align: scrollRequest.align });
  }, [scrollRequest, virtualizer]);

  useLayoutEffect(() => {
    if (isFollowing) isTouched.current = false;
  }, [isFollowing]);

  useLayoutEffect(() => {
    if (isFollowing && rows.length > 0 && scroller.current) scroller.current.scrollTop = height;
  }, [isFollowing, height, rows]);

  useEffect(() => {
    topRow.current = rows[startIndex];
    // The virtualizer's range is a frame old, so the scroll position is checked too in case the list has just jumped.
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    if (edges.includes('earlier') && startIndex < NEAR_ROWS && scrollTop < 2 * clientHeight) onNear('earlier');
    if (edges.includes('later') && endIndex >= rows.length - NEAR_ROWS && scrollHeight - scrollTop < 3 * clientHeight)
      onNear('later');
  }, [rows, startIndex, endIndex, edges, onNear, topRow]);

  const onScroll = ({
    currentTarget: { scrollTop, scrollHeight, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }): void => {
    const isAtEnd = scrollHeight - scrollTop - clientHeight <= AT_END_PIXELS;
    // Rows that are shorter than estimated also move the position up, which is not the user scrolling.
    const wentUp = last.current.top - scrollTop > Math.max(0, last.current.height - scrollHeight);
    if (!isTouched.current) {
      if (isFollowing && !isAtEnd) scroller.current?.scrollTo(0, scrollHeight);
    } else if (isAtEnd ? scrollTop > last.current.top : wentUp) onUserScroll(isAtEnd);
    last.current = { top: scrollTop, height: scrollHeight };
  };

  return (
    <section
      ref={scroller}
      aria-label="Events"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={onScroll}
      onWheel={noteTouch}
      onPointerDown={noteTouch}
      onKeyDown={noteTouch}
      className="max-h-[max(24rem,100dvh-20rem)] min-h-24 overflow-y-auto pl-2 [overflow-anchor:none]"
    >
      <ol className="relative" style={{ height }}>
        {items.map(({ index, key, start }) => {
          const row = rows[index] as Row;
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              data-depth={row.depth}
              aria-busy={row.type === 'draft' || undefined}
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
