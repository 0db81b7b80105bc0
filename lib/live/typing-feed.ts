import type { Bus } from './bus';
import type { Feed } from './events';
import { PING_MS } from './intervals';

/** One session's text as it is typed. A slow reader misses pieces, which the next ones make good. */
export async function typingFeed(bus: Bus, sessionId: string): Promise<Feed> {
  await bus.publishWatched(sessionId);
  return (outlet) => {
    const reminder = setInterval(() => bus.publishWatched(sessionId).catch(outlet.close), PING_MS);
    const unsubscribe = bus.subscribe({
      onPiece: (piece) => piece.sessionId === sessionId && outlet.offer('piece', piece),
    });
    return () => {
      clearInterval(reminder);
      unsubscribe();
    };
  };
}
