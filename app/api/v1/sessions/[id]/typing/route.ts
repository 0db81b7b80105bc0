import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { eventResponse } from '@/lib/live/events';
import { typingStream } from '@/lib/live/stream';

export const GET = route('read', async ({ runtime, params, isStillAllowed }) =>
  eventResponse(await typingStream(runtime.bus, params(idParams).id, isStillAllowed)),
);
