import type { Bus, Change } from './bus';
import { PING_MS } from './ping';

const COALESCE_MS = 100;
const MAX_NAMED = 200;

function combine(a: Change | undefined, b: Change): Change {
  const known = a ? a.sessionIds : [];
  const sessionIds = known && b.sessionIds && [...new Set([...known, ...b.sessionIds])];
  return { sessionIds: sessionIds && sessionIds.length <= MAX_NAMED ? sessionIds : null };
}

/** Server-sent events. Changes pile up into one while the reader is slow, so a stream's memory is bounded. */
export function changeStream(bus: Bus, isStillAllowed: () => Promise<boolean>): ReadableStream<Uint8Array> {
  let pending: Change | undefined;
  let flushTimer: NodeJS.Timeout | undefined;
  let stop: (() => void) | undefined;

  return new ReadableStream({
    start(controller) {
      const hasRoom = (): boolean => stop !== undefined && (controller.desiredSize ?? 0) > 0;
      const send = (event: string, data: unknown): void =>
        controller.enqueue(Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`));
      const flush = (): void => {
        if (pending && hasRoom()) {
          send('change', pending);
          pending = undefined;
        }
        flushTimer = pending && setTimeout(flush, COALESCE_MS);
      };
      const close = (): void => {
        if (!stop) return;
        stop();
        controller.close();
      };
      const ping = async (): Promise<void> => {
        if (!(await isStillAllowed().catch(() => false))) close();
        else if (hasRoom()) send('ping', {});
      };

      const pingTimer = setInterval(ping, PING_MS);
      const unsubscribe = bus.subscribe({
        onClose: close,
        onChange(change) {
          pending = combine(pending, change);
          flushTimer ??= setTimeout(flush, COALESCE_MS);
        },
      });
      stop = () => {
        stop = undefined;
        unsubscribe();
        clearInterval(pingTimer);
        clearTimeout(flushTimer);
      };
      // The response's headers are not sent before its first bytes.
      send('ping', {});
    },
    cancel: () => stop?.(),
  });
}
