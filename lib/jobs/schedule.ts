import { Cron } from 'croner';
import { Temporal } from 'temporal-polyfill';
import { MINUTE, SECOND } from '@/lib/base/time';

/** At most one of `cron` and `everySeconds` is set. */
export interface Schedule {
  cron: string | null;
  everySeconds: number | null;
  timeZone: string;
}

/** A host's clock may be ahead of the server's, so a start that is this early still counts as on time. */
const EARLY_START_MS = MINUTE;

/** A schedule for every minute names 60 times that are passed over in a row, where the clocks go back. */
const MOST_PASSED_OVER = 200;

/** Returns true if the clocks have gone back, and show this time for the second time. */
function isRepeated(at: number, timeZone: string): boolean {
  const local = Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone).toPlainDateTime();
  return local.toZonedDateTime(timeZone, { disambiguation: 'earlier' }).epochMilliseconds !== at;
}

/**
 * Returns the next times of a cron expression, and throws if it is invalid. A time that a change of the clocks skips or
 * repeats is left out, because some schedulers run the job then and others do not.
 */
export function cronTimes(cron: string, timeZone: string, after: number, count: number): number[] {
  const pattern = new Cron(cron, { timezone: timeZone, mode: '5-part' });
  const times: number[] = [];
  let next: Date | null = new Date(after);
  for (let tries = 0; times.length < count && tries < count + MOST_PASSED_OVER; tries++) {
    next = pattern.nextRun(next);
    if (!next) break;
    if (pattern.match(next) && !isRepeated(next.getTime(), timeZone)) times.push(next.getTime());
  }
  return times;
}

/** Returns when the next start is expected, or null without a schedule. None is expected before `expectedFrom`. */
export function dueTimeOf(
  { cron, everySeconds, timeZone }: Schedule,
  expectedFrom: number,
  lastStartedAt = 0,
): number | null {
  const from = Math.max(expectedFrom, lastStartedAt);
  if (cron === null) return everySeconds === null ? null : from + everySeconds * SECOND;
  const [next, following] = cronTimes(cron, timeZone, from, 2);
  if (next === undefined || following === undefined) return next ?? null;
  return next - lastStartedAt < Math.min(EARLY_START_MS, (following - next) / 2) ? following : next;
}
