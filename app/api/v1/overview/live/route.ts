import { route } from '@/lib/http/route';
import { eventResponse } from '@/lib/live/events';
import { overviewStream } from '@/lib/live/overview-stream';
import { SharedRead } from '@/lib/live/shared-read';
import { loadOverview, type Overview } from '@/lib/sessions/read/overview';

const [withContent, withoutContent] = [new SharedRead<Overview>(), new SharedRead<Overview>()];

export const GET = route(
  { right: 'read', summary: 'A stream of the overview as it changes', gives: 'text/event-stream' },
  async ({ runtime: { db, bus, now }, viewpoint, isStillAllowed }) => {
    const shared = viewpoint.seesContent ? withContent : withoutContent;
    const read = (): Promise<Overview> => shared.get(() => loadOverview(db, { ...viewpoint, now: now() }));
    return eventResponse(overviewStream(bus, read, isStillAllowed));
  },
);
