import type { Bus } from './bus';
import type { Feed } from './events';
import { PING_MS } from './intervals';

/** One session's text as it is typed. A slow reader misses pieces, which the next ones make good. */
export async function typingFeed(bus: Bus, sessionId: string): Promise<Feed> {
  await bus.publishWatched(sessionId);
  return (sink) => {
    const reminder = setInterval(() => bus.publishWatched(sessionId).catch(sink.close), PING_MS);
    const unsubscribe = bus.subscribe({
      onTextChunk: (piece) => piece.sessionId === sessionId && sink.offer('piece', piece),
    });
    return () => {
      clearInterval(reminder);
      unsubscribe();
    };
  };
}
