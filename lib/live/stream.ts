import type { Bus, Change } from './bus';
import { eventStream } from './events';

const COALESCE_MS = 100;
const MAX_NAMED = 200;
const QUEUED_PIECES = 8;

function combine(a: Change | undefined, b: Change): Change {
  const known = a ? a.sessionIds : [];
  const sessionIds = known && b.sessionIds && [...new Set([...known, ...b.sessionIds])];
  return { sessionIds: sessionIds && sessionIds.length <= MAX_NAMED ? sessionIds : null };
}

/** Changes pile up into one while the reader is slow. */
export function changeStream(bus: Bus, isStillAllowed: () => Promise<boolean>): ReadableStream<Uint8Array> {
  return eventStream((outlet) => {
    let pending: Change | undefined;
    let timer: NodeJS.Timeout | undefined;
    const flush = (): void => {
      if (outlet.offer('change', pending)) pending = undefined;
      timer = pending && setTimeout(flush, COALESCE_MS);
    };
    const unsubscribe = bus.subscribe({
      onClose: outlet.close,
      onAccess: outlet.check,
      onChange(change) {
        pending = combine(pending, change);
        timer ??= setTimeout(flush, COALESCE_MS);
      },
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, isStillAllowed);
}

/** One session's text as it is typed. A slow reader misses pieces, which the next ones make good. */
export async function typingStream(
  bus: Bus,
  sessionId: string,
  isStillAllowed: () => Promise<boolean>,
): Promise<ReadableStream<Uint8Array>> {
  await bus.publishWatched(sessionId);
  return eventStream(
    (outlet) =>
      bus.subscribe({
        onClose: outlet.close,
        onAccess: outlet.check,
        onPiece: (piece) => piece.sessionId === sessionId && outlet.offer('piece', piece),
      }),
    () => bus.publishWatched(sessionId).then(isStillAllowed),
    QUEUED_PIECES,
  );
}
