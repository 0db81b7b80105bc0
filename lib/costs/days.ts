import { QUARTER_MS } from './spend';

export function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

export interface DayStart {
  /** As YYYY-MM-DD. */
  day: string;
  at: number;
}

const QUARTERS_IN_HALF_A_DAY = 48;

/**
 * The calendar days of a time zone that a range of quarter hours touches, each with its first quarter in the range.
 * Worked out here because Postgres and browsers do not know the same zone names.
 */
export function daysIn(from: number, to: number, timeZone: string): DayStart[] {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short' });
  const days: DayStart[] = [];
  for (let at = from; at < to; at += QUARTER_MS) {
    const day = format.format(at);
    days.push({ day, at });
    for (let step = QUARTERS_IN_HALF_A_DAY; step >= 1; step = Math.floor(step / 2)) {
      while (format.format(at + step * QUARTER_MS) === day) at += step * QUARTER_MS;
    }
  }
  return days;
}
