import { PING_MS } from './intervals';

export interface EventSink {
  /** False if the reader is behind, and then nothing is sent: a stream's memory is bounded. */
  offer(event: string, data: object): boolean;
  /** Pings if the stream is to go on, and closes it if not. */
  check(): Promise<void>;
  close(): void;
}

/** Begins to offer events, and returns how to stop. */
export type Feed = (sink: EventSink) => () => void;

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
        const sink: EventSink = {
          offer(event, data) {
            const hasRoom = stop !== undefined && (controller.desiredSize ?? 0) > 0;
            if (hasRoom) controller.enqueue(encode(event, data));
            return hasRoom;
          },
          async check() {
            if (await goesOn().catch(() => false)) sink.offer('ping', {});
            else sink.close();
          },
          close() {
            if (!stop) return;
            stop();
            controller.close();
          },
        };
        const timer = setInterval(sink.check, PING_MS);
        const stops = feeds.map((feed) => feed(sink));
        stop = () => {
          stop = undefined;
          clearInterval(timer);
          for (const stopFeed of stops) stopFeed();
        };
        // The response's headers are not sent before its first bytes.
        sink.offer('ping', {});
      },
      cancel: () => stop?.(),
    },
    { highWaterMark: QUEUED_EVENTS },
  );
}
