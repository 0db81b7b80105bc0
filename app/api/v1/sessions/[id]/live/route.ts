import { route } from '@/lib/http/route';
import { liveResponse } from '@/lib/live/stream';
import { typingFeed } from '@/lib/live/typing-feed';
import { idParams } from '@/lib/query/params';

export const GET = route(
  {
    right: 'content',
    summary: 'A stream of changes, and of a session’s text as it is typed',
    params: idParams,
    response: 'text/event-stream',
  },
  async ({ runtime: { bus }, params, isStillAllowed }) =>
    liveResponse(bus, isStillAllowed, { feed: await typingFeed(bus, params.id) }),
);
