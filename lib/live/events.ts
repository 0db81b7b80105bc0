import { PING_MS } from './pace';

export interface Outlet {
  /** False if the reader is behind, and then nothing is sent: a stream's memory is bounded. */
  offer(event: string, data: unknown): boolean;
  /** Pings if the stream is to go on, and closes it if not. */
  check(): Promise<void>;
  close(): void;
}

// `no-transform` and the last header keep Next.js and nginx from holding events back.
const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

/** Server-sent events. `open` begins to feed them, and returns how to stop. `goesOn` is asked at every ping. */
export function eventStream(
  open: (outlet: Outlet) => () => void,
  goesOn: () => Promise<boolean>,
  queuedEvents = 1,
): ReadableStream<Uint8Array> {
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
        const stopFeeding = open(outlet);
        stop = () => {
          stop = undefined;
          clearInterval(timer);
          stopFeeding();
        };
        // The response's headers are not sent before its first bytes.
        outlet.offer('ping', {});
      },
      cancel: () => stop?.(),
    },
    { highWaterMark: queuedEvents },
  );
}

export const eventResponse = (stream: ReadableStream<Uint8Array>): Response =>
  new Response(stream, { headers: HEADERS });
