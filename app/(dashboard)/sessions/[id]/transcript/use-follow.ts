// Keeps a list scrolled to its end, and tells the reader's scrolling apart from its own.
import { type ComponentProps, type RefObject, useLayoutEffect, useRef } from 'react';

interface FollowOptions {
  isFollowing: boolean;
  /** The list is scrolled to its end whenever this or one of the heights changes. */
  rows: unknown[];
  height: number;
  visibleHeight: number;
  onUserScroll(isAtEnd: boolean): void;
}

const AT_END_PIXELS = 8;
const UP_KEYS = new Set(['ArrowUp', 'PageUp', 'Home']);

/** Returns the handlers for the element that scrolls. */
export function useFollow(
  scroller: RefObject<HTMLElement | null>,
  { isFollowing, rows, height, visibleHeight, onUserScroll }: FollowOptions,
): ComponentProps<'section'> {
  const last = useRef({ top: 0, height: 0 });
  const touchY = useRef(0);
  // Until the reader does something, every scroll event comes from code.
  const gesture = useRef<'up' | 'other'>(undefined);

  // A small step up ends the following at once, because new text could undo it before its scroll event arrives.
  const noteGesture = (isUp: boolean): void => {
    const isLeaving = isUp && (scroller.current?.scrollTop ?? 0) > 0;
    gesture.current = isLeaving ? 'up' : 'other';
    if (isLeaving) onUserScroll(false);
  };

  useLayoutEffect(() => {
    if (isFollowing) gesture.current = undefined;
  }, [isFollowing]);

  useLayoutEffect(() => {
    if (isFollowing && gesture.current !== 'up' && rows.length > 0 && visibleHeight > 0)
      scroller.current?.scrollTo(0, height);
  }, [isFollowing, height, visibleHeight, rows, scroller]);

  return {
    onWheel: ({ deltaY }) => noteGesture(deltaY < 0),
    onKeyDown: ({ key, shiftKey }) => noteGesture(UP_KEYS.has(key) || (key === ' ' && shiftKey)),
    onPointerDown({ clientY }) {
      touchY.current = clientY;
      noteGesture(false);
    },
    onTouchMove({ touches }) {
      const y = touches[0]?.clientY ?? touchY.current;
      if (y !== touchY.current) noteGesture(y > touchY.current);
      touchY.current = y;
    },
    onScroll({ currentTarget }) {
      const { scrollTop, scrollHeight, clientHeight } = currentTarget;
      const isAtEnd = scrollHeight - scrollTop - clientHeight <= AT_END_PIXELS;
      // Rows that are shorter than estimated also move the position up, which is not the reader scrolling.
      const wentUp = last.current.top - scrollTop > Math.max(0, last.current.height - scrollHeight);
      const wentDown = scrollTop > last.current.top && gesture.current !== 'up';
      if (!gesture.current) {
        if (isFollowing && !isAtEnd) currentTarget.scrollTo(0, scrollHeight);
      } else if (isAtEnd ? wentDown : wentUp) onUserScroll(isAtEnd);
      last.current = { top: scrollTop, height: scrollHeight };
    },
  };
}
