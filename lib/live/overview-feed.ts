// Pushes the overview to its open pages, so that it is read once for all of them instead of once for each.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Overview } from '@/lib/views/sessions/overview';
import type { Bus } from './bus';
import type { Feed } from './events';
import { RELATIVE_TIME_REFRESH_MS } from './intervals';
import { diffOverviews, type OverviewDiff } from './overview-diff';

const SLOW_READER_WAIT_MS = 1000;

/** Readers who keep up all have the same previous overview, so the diff is computed once. */
const latestDiffs = new WeakMap<Overview, { before?: Overview; diff: OverviewDiff }>();

function diffFor(before: Overview | undefined, now: Overview): OverviewDiff {
  const known = latestDiffs.get(now);
  if (known && known.before === before) return known.diff;
  const diff = diffOverviews(before, now);
  // Each entry refers to the overview before it, so old entries are deleted to let them be garbage collected.
  if (before) latestDiffs.delete(before);
  latestDiffs.set(now, { before, diff });
  return diff;
}

export function overviewFeed(bus: Bus, read: () => Promise<Overview>): Feed {
  return (sink) => {
    let sent: Overview | undefined;
    let [isStale, isSending, isOpen] = [false, false, true];
    async function send(): Promise<void> {
      isStale = true;
      if (isSending) return;
      isSending = true;
      while (isStale && isOpen) {
        isStale = false;
        const overview = await read();
        if (sink.offer('overview', diffFor(sent, overview))) sent = overview;
        else isStale = await sleep(SLOW_READER_WAIT_MS, true);
      }
      isSending = false;
    }
    const refresh = (): void => void send().catch(sink.close);
    const unsubscribe = bus.subscribe({ onChange: refresh });
    const timer = setInterval(refresh, RELATIVE_TIME_REFRESH_MS);
    refresh();
    return () => {
      isOpen = false;
      clearInterval(timer);
      unsubscribe();
    };
  };
}
