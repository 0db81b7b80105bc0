import { SECOND } from '@/lib/base/time';
import { route } from '@/lib/http/route';
import { overviewFeed } from '@/lib/live/overview-feed';
import { overviewReader } from '@/lib/live/overview-reader';
import { liveResponse } from '@/lib/live/stream';
import { getRuntime } from '@/lib/server/runtime';

export const GET = route(
  { right: 'read', summary: 'A stream of changes, and of the overview', response: 'text/event-stream' },
  async ({ runtime: { db, bus, now }, principal, readContext, isStillAllowed }) => {
    const read = overviewReader(getRuntime().db, { principal, db, contextNow: () => ({ ...readContext, now: now() }) });
    // The rest of the overview page is less urgent, so it hears of changes at most once a second.
    return liveResponse(bus, isStillAllowed, { feed: overviewFeed(bus, read), changeGapMs: SECOND });
  },
);
