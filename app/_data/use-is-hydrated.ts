import { useSyncExternalStore } from 'react';

const neverChanges = (): (() => void) => () => undefined;

/**
 * Is false on the server and in the browser's first render, which must match it. The server knows neither the viewer's
 * time zone nor their clock, so whatever depends on those waits for this.
 */
export const useIsHydrated = (): boolean =>
  useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
