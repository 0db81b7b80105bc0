import { SECOND } from './time';

/**
 * Returns how many milliseconds a `Retry-After` header asks to wait, up to `maxMs`. The header holds seconds or an HTTP
 * date. Returns undefined if it is missing, malformed or in the past.
 */
export function parseRetryAfter(header: string | undefined, now: number, maxMs: number): number | undefined {
  if (!header) return undefined;
  const seconds = Number(header);
  const waitMs = Number.isNaN(seconds) ? Date.parse(header) - now : seconds * SECOND;
  return waitMs >= 0 ? Math.min(Math.ceil(waitMs), maxMs) : undefined;
}
