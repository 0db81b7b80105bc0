import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { eventResponse } from '@/lib/live/events';
import { typingStream } from '@/lib/live/stream';

export const GET = route(
  {
    right: 'content',
    summary: 'A stream of a session’s text as it is typed',
    params: idParams,
    gives: 'text/event-stream',
  },
  async ({ runtime, params, isStillAllowed }) =>
    eventResponse(await typingStream(runtime.bus, params.id, isStillAllowed)),
);
