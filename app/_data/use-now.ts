import { useSyncExternalStore } from 'react';

const TICK_MS = 5000;

const listeners = new Set<() => void>();
let timer: number | undefined;

function notifyAll(): void {
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) timer = window.setInterval(notifyAll, TICK_MS);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) window.clearInterval(timer);
  };
}

const tick = (): number => Math.floor(Date.now() / TICK_MS) * TICK_MS;

/** Returns the time, which one timer for the whole page updates every few seconds. */
export const useNow = (): number => useSyncExternalStore(subscribe, tick, tick);
