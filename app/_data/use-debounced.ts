import { useDebounce } from 'use-debounce';

const PAUSE_MS = 250;

/** Returns the text as it was when the user last paused typing. */
export const useDebounced = (text: string): string => useDebounce(text, PAUSE_MS)[0];
