// Lets a page ask for live events other than `change`. `useLive` then moves its one connection to that page's stream.
import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';

export interface Feed {
  path: string;
  kind: string;
  onData(data: unknown): void;
  onLoss(): void;
}

let wanted: Feed | undefined;
const listeners = new Set<() => void>();

function want(feed: Feed | undefined): void {
  wanted = feed;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useWantedFeed = (): Feed | undefined =>
  useSyncExternalStore(
    subscribe,
    () => wanted,
    () => undefined,
  );

/**
 * Subscribes to one kind of event from the stream at `path`, unless that is undefined. A page can have only one feed.
 */
export function useFeed<Data>(
  path: string | undefined,
  kind: string,
  onData: (data: Data) => void,
  onLoss?: () => void,
): void {
  const handleData = useEffectEvent(onData);
  const handleLoss = useEffectEvent(() => onLoss?.());
  useEffect(() => {
    if (path === undefined) return;
    want({ path, kind, onData: (data) => handleData(data as Data), onLoss: () => handleLoss() });
    return () => want(undefined);
  }, [path, kind]);
}
