// Every open overview would fetch it again at every change. Instead it is read once for all, and sent to them.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Overview } from '@/lib/views/sessions/overview';
import type { Bus } from './bus';
import type { Feed } from './events';
import { AGEING_MS } from './intervals';
import { diffOverviews, type OverviewDiff } from './overview-diff';

const SLOW_READER_WAIT_MS = 1000;

/** Readers who keep up all had the same overview before, so the difference is worked out once. */
const latestNews = new WeakMap<Overview, { before?: Overview; news: OverviewDiff }>();

function newsFor(before: Overview | undefined, now: Overview): OverviewDiff {
  const known = latestNews.get(now);
  if (known && known.before === before) return known.news;
  const news = diffOverviews(before, now);
  // Only the latest is kept, or each overview would keep all before it alive.
  if (before) latestNews.delete(before);
  latestNews.set(now, { before, news });
  return news;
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
        if (sink.offer('overview', newsFor(sent, overview))) sent = overview;
        else isStale = await sleep(SLOW_READER_WAIT_MS, true);
      }
      isSending = false;
    }
    const refresh = (): void => void send().catch(sink.close);
    const unsubscribe = bus.subscribe({ onChange: refresh });
    const ageing = setInterval(refresh, AGEING_MS);
    refresh();
    return () => {
      isOpen = false;
      clearInterval(ageing);
      unsubscribe();
    };
  };
}
