import type { Bus } from './bus';
import { changeFeed } from './change-feed';
import { eventStream, type Feed } from './events';

// `no-transform` stops Next.js from buffering events, and `x-accel-buffering` stops nginx.
const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

interface Extras {
  feed?: Feed;
  /** The shortest time between two `change` events. */
  changeGapMs?: number;
}

/**
 * Every stream includes `change` events, so that a page needs only one of the six connections that a browser allows.
 */
export function liveResponse(
  bus: Bus,
  isStillAllowed: () => Promise<boolean>,
  { feed, changeGapMs = 200 }: Extras = {},
): Response {
  const feeds = [changeFeed(bus, changeGapMs), ...(feed ? [feed] : [])];
  return new Response(eventStream(feeds, isStillAllowed), { headers: HEADERS });
}
