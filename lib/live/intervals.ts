// The browser's code reads these too.

/** How often a quiet stream shows that it is still there. */
export const PING_MS = 15_000;

/** The least time between the starts of two refreshes of a page, and of its costly parts. */
export const REFRESH_GAP_MS = 250;
export const COSTLY_GAP_MS = 5000;

/** Sentences such as "for 14 min" grow old with no event to say so. */
export const AGEING_MS = 5000;
