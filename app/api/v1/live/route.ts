import { identify } from '@/lib/access/identify';
import { route } from '@/lib/http/route';
import { changeStream } from '@/lib/live/stream';

// `no-transform` and the last header keep Next.js and nginx from holding events back.
const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

export const GET = route('read', async ({ request, runtime }) => {
  const isStillAllowed = async (): Promise<boolean> => (await identify(runtime, request.headers)) !== undefined;
  return new Response(changeStream(runtime.bus, isStillAllowed), { headers: HEADERS });
});
