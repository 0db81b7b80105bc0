// Pushes the overview to its open pages, so that it is read once for all of them instead of once for each.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Overview } from '@/lib/views/sessions/overview';
import type { Bus } from './bus';
import type { Feed } from './events';
import { RELATIVE_TIME_REFRESH_MS } from './intervals';
import { diffOverviews, type OverviewDiff, sessionsById } from './overview-diff';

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

function showsAny(overview: Overview | undefined, sessionIds: string[]): boolean {
  const shown = sessionsById(overview);
  return sessionIds.some((id) => shown.has(id));
}

export function overviewFeed(bus: Bus, read: () => Promise<Overview>): Feed {
  return (sink) => {
    let sent: Overview | undefined;
    let [isStale, isSending, isOpen] = [false, false, true];
    /** The sessions that made progress during a read, which may be among those that it finds. */
    let progressed: string[] = [];
    async function send(): Promise<void> {
      isStale = true;
      if (isSending) return;
      isSending = true;
      while (isStale && isOpen) {
        isStale = false;
        progressed = [];
        // This keeps the readers' timers in step, so that they share reads.
        timer.refresh();
        const overview = await read();
        isStale ||= showsAny(overview, progressed);
        if (sink.offer('overview', diffFor(sent, overview))) sent = overview;
        else isStale = await sleep(SLOW_READER_WAIT_MS, true);
      }
      isSending = false;
    }
    const refresh = (): void => void send().catch(sink.close);
    const unsubscribe = bus.subscribe({
      onChange({ sessionIds, isProgress }) {
        if (!isProgress || !sessionIds) refresh();
        else if (isSending) progressed.push(...sessionIds);
        else if (showsAny(sent, sessionIds)) refresh();
      },
    });
    const timer = setInterval(refresh, RELATIVE_TIME_REFRESH_MS);
    refresh();
    return () => {
      isOpen = false;
      clearInterval(timer);
      unsubscribe();
    };
  };
}
