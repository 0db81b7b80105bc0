/** How often a quiet stream shows that it is still there. The browser's code reads this too. */
export const PING_MS = 15_000;
