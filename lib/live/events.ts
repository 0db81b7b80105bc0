import { PING_MS } from './intervals';

export interface Outlet {
  /** False if the reader is behind, and then nothing is sent: a stream's memory is bounded. */
  offer(event: string, data: object): boolean;
  /** Pings if the stream is to go on, and closes it if not. */
  check(): Promise<void>;
  close(): void;
}

/** Begins to offer events, and returns how to stop. */
export type Feed = (outlet: Outlet) => () => void;

export const QUEUED_EVENTS = 8;

/** Many readers are sent the same object, always as the same event. */
const encoded = new WeakMap<object, Buffer>();

function encode(event: string, data: object): Buffer {
  const bytes = encoded.get(data) ?? Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  encoded.set(data, bytes);
  return bytes;
}

/** Server-sent events. `goesOn` is asked at every ping. */
export function eventStream(feeds: Feed[], goesOn: () => Promise<boolean>): ReadableStream<Uint8Array> {
  let stop: (() => void) | undefined;
  return new ReadableStream(
    {
      start(controller) {
        const outlet: Outlet = {
          offer(event, data) {
            const hasRoom = stop !== undefined && (controller.desiredSize ?? 0) > 0;
            if (hasRoom) controller.enqueue(encode(event, data));
            return hasRoom;
          },
          async check() {
            if (await goesOn().catch(() => false)) outlet.offer('ping', {});
            else outlet.close();
          },
          close() {
            if (!stop) return;
            stop();
            controller.close();
          },
        };
        const timer = setInterval(outlet.check, PING_MS);
        const stops = feeds.map((feed) => feed(outlet));
        stop = () => {
          stop = undefined;
          clearInterval(timer);
          for (const stopFeed of stops) stopFeed();
        };
        // The response's headers are not sent before its first bytes.
        outlet.offer('ping', {});
      },
      cancel: () => stop?.(),
    },
    { highWaterMark: QUEUED_EVENTS },
  );
}
