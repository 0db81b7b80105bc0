import { route } from '@/lib/http/route';
import { eventResponse } from '@/lib/live/events';
import { changeStream } from '@/lib/live/stream';

export const GET = route('read', async ({ runtime, isStillAllowed }) =>
  eventResponse(changeStream(runtime.bus, isStillAllowed)),
);
