import type { Bus } from './bus';
import { changeFeed } from './change-feed';
import { eventStream, type Feed } from './events';

// `no-transform` and the last header keep Next.js and nginx from holding events back.
const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

/** Every stream names the changes, so that a page needs only one of the six connections that a browser allows. */
export const liveResponse = (bus: Bus, isStillAllowed: () => Promise<boolean>, ...more: Feed[]): Response =>
  new Response(eventStream([changeFeed(bus), ...more], isStillAllowed), { headers: HEADERS });
