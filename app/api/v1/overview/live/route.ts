import { SECOND } from '@/lib/base/time';
import { route } from '@/lib/http/route';
import { overviewFeed } from '@/lib/live/overview-feed';
import { SharedRead } from '@/lib/live/shared-read';
import { liveResponse } from '@/lib/live/stream';
import { loadOverview, type Overview } from '@/lib/views/sessions/overview';

const [withContent, withoutContent] = [new SharedRead<Overview>(), new SharedRead<Overview>()];

export const GET = route(
  { right: 'read', summary: 'A stream of changes, and of the overview', response: 'text/event-stream' },
  async ({ runtime: { db, bus, now }, principal, readContext, isStillAllowed }) => {
    const ofAllProjects = readContext.seesContent ? withContent : withoutContent;
    // A reader who is limited to projects has an overview of their own.
    const shared = principal.projects ? new SharedRead<Overview>() : ofAllProjects;
    const read = (): Promise<Overview> => shared.get(() => loadOverview(db, { ...readContext, now: now() }));
    // The rest of the overview page is less urgent, so it hears of changes at most once a second.
    return liveResponse(bus, isStillAllowed, { feed: overviewFeed(bus, read), changeGapMs: SECOND });
  },
);
