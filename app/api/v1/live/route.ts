import { route } from '@/lib/http/route';
import { eventResponse } from '@/lib/live/events';
import { changeStream } from '@/lib/live/stream';

export const GET = route(
  { right: 'read', summary: 'A stream that names the sessions that change', gives: 'text/event-stream' },
  async ({ runtime, isStillAllowed }) => eventResponse(changeStream(runtime.bus, isStillAllowed)),
);
