// Calendar periods in a time zone. They are computed here, because Postgres and browsers do not know the same zone names.
import { Temporal } from 'temporal-polyfill';
import { HOUR, MINUTE, toIso } from '@/lib/base/time';

export type TimeUnit = 'hour' | 'day' | 'month';

export interface Period {
  /** YYYY-MM, YYYY-MM-DD, or for an hour its start as an ISO time, since a clock can show the same hour twice. */
  key: string;
  at: number;
}

export const isTimeUnit = (text: string): text is TimeUnit => text === 'hour' || text === 'day' || text === 'month';

/** Temporal refuses some old names that `Intl` accepts, such as `PST`. */
const canonical = (timeZone: string): string => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

const zoned = (at: number, timeZone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(canonical(timeZone));

const startOf = (date: Temporal.PlainDate, timeZone: string): number =>
  date.toZonedDateTime(timeZone).epochMilliseconds;

export function periodAround(at: number, unit: 'day' | 'month', timeZone: string): { from: number; to: number } {
  const local = zoned(at, timeZone);
  const date = local.toPlainDate();
  const first = unit === 'day' ? date : date.with({ day: 1 });
  return {
    from: startOf(first, local.timeZoneId),
    to: startOf(first.add(unit === 'day' ? { days: 1 } : { months: 1 }), local.timeZoneId),
  };
}

/** Returns a whole hour on the Monday of the week that `at` is in, or of a week that many `weeks` later. */
export function mondayAt(at: number, timeZone: string, { weeks = 0, hour = 0 } = {}): number {
  const local = zoned(at, timeZone);
  const monday = local.toPlainDate().add({ days: 7 * weeks + 1 - local.dayOfWeek });
  return monday.toZonedDateTime({ timeZone: local.timeZoneId, plainTime: { hour } }).epochMilliseconds;
}

function hoursIn(from: number, to: number, timeZone: string): Period[] {
  const first = from - zoned(from, timeZone).minute * MINUTE;
  return Array.from({ length: Math.ceil((to - first) / HOUR) }, (_, index) => ({
    key: toIso(first + index * HOUR),
    at: first + index * HOUR,
  }));
}

/** Returns the periods that a range touches. The first day or month begins where the range does. */
export function periodsIn(from: number, to: number, unit: TimeUnit, timeZone: string): Period[] {
  if (unit === 'hour') return hoursIn(from, to, timeZone);
  const periods: Period[] = [];
  const local = zoned(from, timeZone);
  let date = local.toPlainDate();
  for (let at = from; at < to; ) {
    const next = unit === 'day' ? date.add({ days: 1 }) : date.with({ day: 1 }).add({ months: 1 });
    const end = startOf(next, local.timeZoneId);
    // A zone that moves across the date line skips a day.
    if (end > at) periods.push({ key: String(unit === 'day' ? date : date.toPlainYearMonth()), at });
    [date, at] = [next, Math.max(at, end)];
  }
  return periods;
}

/** Returns when a date, given as YYYY-MM-DD, begins. */
export const startOfDate = (date: string, timeZone: string): number =>
  startOf(Temporal.PlainDate.from(date), canonical(timeZone));
