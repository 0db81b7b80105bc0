import { PING_MS } from './pace';

export interface Outlet {
  /** False if the reader is behind, and then nothing is sent: a stream's memory is bounded. */
  offer(event: string, data: unknown): boolean;
  /** Pings if the stream is to go on, and closes it if not. */
  check(): Promise<void>;
  close(): void;
}

/** Begins to offer events, and returns how to stop. */
export type Feed = (outlet: Outlet) => () => void;

export const QUEUED_EVENTS = 8;

/** Server-sent events. `goesOn` is asked at every ping. */
export function eventStream(feeds: Feed[], goesOn: () => Promise<boolean>): ReadableStream<Uint8Array> {
  let stop: (() => void) | undefined;
  return new ReadableStream(
    {
      start(controller) {
        const outlet: Outlet = {
          offer(event, data) {
            const hasRoom = stop !== undefined && (controller.desiredSize ?? 0) > 0;
            if (hasRoom) controller.enqueue(Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`));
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
