import type { Bus } from './bus';
import { type Change, combine } from './change';
import type { Feed } from './events';

/**
 * Sends the first change at once. Changes within `gapMs` of it, or while the reader is slow, are merged into one event.
 */
export function changeFeed(bus: Bus, gapMs: number): Feed {
  return (sink) => {
    let pending: Change | undefined;
    let timer: NodeJS.Timeout | undefined;
    const flush = (): void => {
      timer = pending && setTimeout(flush, gapMs);
      if (pending && sink.offer('change', pending)) pending = undefined;
    };
    const unsubscribe = bus.subscribe({
      onClose: sink.close,
      onAccess: sink.check,
      onChange({ sessionIds, other }) {
        pending = combine(pending, { sessionIds, other });
        if (!timer) flush();
      },
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  };
}
