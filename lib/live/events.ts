import { PING_MS } from './intervals';

export interface EventSink {
  /** Sends nothing and returns false if the reader is behind, which limits the memory that a stream can use. */
  offer(event: string, data: object): boolean;
  /** Sends a ping if the reader is still allowed, and closes the stream if not. */
  check(): Promise<void>;
  close(): void;
}

/** Starts offering events to the sink, and returns a function that stops it. */
export type Feed = (sink: EventSink) => () => void;

export const QUEUED_EVENTS = 8;

/** Many readers get the same object, so it is encoded once. An object is always sent under the same event name. */
const encoded = new WeakMap<object, Buffer>();

function encode(event: string, data: object): Buffer {
  const bytes = encoded.get(data) ?? Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  encoded.set(data, bytes);
  return bytes;
}

/** Returns a stream of server-sent events. The reader's access is checked again at every ping. */
export function eventStream(feeds: Feed[], isStillAllowed: () => Promise<boolean>): ReadableStream<Uint8Array> {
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
            if (await isStillAllowed().catch(() => false)) sink.offer('ping', {});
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
        // The response's headers are not sent until its body starts, so a ping goes out at once.
        sink.offer('ping', {});
      },
      cancel: () => stop?.(),
    },
    { highWaterMark: QUEUED_EVENTS },
  );
}
