// A page may want more from the live stream than changes. It names that here, and the one connection moves to it.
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

/** Takes one kind of event from the stream at `path`, while there is one. A page can have one feed. */
export function useFeed<Data>(
  path: string | undefined,
  kind: string,
  onData: (data: Data) => void,
  onLoss?: () => void,
): void {
  const take = useEffectEvent(onData);
  const noteLoss = useEffectEvent(() => onLoss?.());
  useEffect(() => {
    if (path === undefined) return;
    want({ path, kind, onData: (data) => take(data as Data), onLoss: () => noteLoss() });
    return () => want(undefined);
  }, [path, kind]);
}
