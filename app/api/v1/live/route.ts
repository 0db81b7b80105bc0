import { route } from '@/lib/http/route';
import { liveResponse } from '@/lib/live/stream';

export const GET = route(
  { right: 'read', summary: 'A stream that names the sessions that change', response: 'text/event-stream' },
  async ({ runtime, isStillAllowed }) => liveResponse(runtime.bus, isStillAllowed),
);
