// Scrolls the list to a row, and then to the match within it.
import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { RowMatch } from './matches';
import type { Row } from './rows';
import { rangeOfMatch } from './use-highlight';

/** Without a row it means the start. The list scrolls whenever it gets a new object, even one with the same values. */
export interface ScrollRequest {
  rowKey?: string;
  match?: RowMatch;
}

const MARGIN = 32;

/** Returns how far `box` must scroll to have `target` in its middle, or 0 if that is well within view. */
function distanceTo(target: Range, box: Element): number {
  const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
  const isInView = inner.top >= outer.top + MARGIN && inner.bottom <= outer.bottom - MARGIN;
  return isInView ? 0 : (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
}

/** A row that is taller than the list is shown from its start, unless it has the match. */
function distanceWithin(row: Element, list: Element, match: RowMatch | undefined): number {
  const range = match && rangeOfMatch(row, match);
  if (!range) return Math.min(0, row.getBoundingClientRect().top - list.getBoundingClientRect().top);
  // Long output has a scroll box of its own.
  const box = range.startContainer.parentElement?.closest('pre');
  box?.scrollBy(0, distanceTo(range, box));
  return distanceTo(range, list);
}

export function useScrollRequest(
  virtualizer: Virtualizer<HTMLElement, Element>,
  rows: Row[],
  request: ScrollRequest | undefined,
): void {
  const latest = useRef<ScrollRequest>(undefined);
  const scroll = useEffectEvent((wanted: ScrollRequest) => {
    const { rowKey, match } = wanted;
    const isSameRow = match !== undefined && latest.current?.match?.rowKey === rowKey;
    latest.current = wanted;
    if (rowKey === undefined) return virtualizer.scrollToIndex(0, { align: 'start' });

    const reveal = (): void => {
      const [row, list] = [virtualizer.elementsCache.get(rowKey), virtualizer.scrollElement];
      if (latest.current !== wanted || !row?.isConnected || !list) return;
      virtualizer.scrollBy(distanceWithin(row, list, match));
      list.scrollIntoView({ block: 'nearest' });
    };
    if (isSameRow && virtualizer.elementsCache.get(rowKey)?.isConnected) return reveal();
    const index = rows.findIndex(({ key }) => key === rowKey);
    virtualizer.scrollToIndex(index, { align: 'center', onSettled: reveal });
  });
  useLayoutEffect(() => {
    if (request) scroll(request);
  }, [request]);
}
