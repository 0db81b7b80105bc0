// Pages use these too, so this file must not import server code.

/** A stream sends a ping this often, so that a page can tell when its connection is lost. */
export const PING_MS = 15_000;

/** The shortest time between two refreshes of a page's queries, and of its costly queries. */
export const REFRESH_GAP_MS = 250;
export const COSTLY_GAP_MS = 5000;

/** Text such as "for 14 min" goes out of date without any event, so it is refreshed this often. */
export const RELATIVE_TIME_REFRESH_MS = 5000;
