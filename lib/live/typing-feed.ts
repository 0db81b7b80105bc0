import type { Bus } from './bus';
import type { Feed } from './events';
import { PING_MS } from './intervals';

/** Sends one session's text while the model writes it. A slow reader may miss a chunk, but chunks overlap. */
export async function typingFeed(bus: Bus, sessionId: string): Promise<Feed> {
  await bus.publishWatched(sessionId);
  return (sink) => {
    const timer = setInterval(() => bus.publishWatched(sessionId).catch(sink.close), PING_MS);
    const unsubscribe = bus.subscribe({
      onTextChunk: (chunk) => chunk.sessionId === sessionId && sink.offer('piece', chunk),
    });
    return () => {
      clearInterval(timer);
      unsubscribe();
    };
  };
}
