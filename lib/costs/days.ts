// Calendar periods in a time zone. Worked out here because Postgres and browsers do not know the same zone names.
import { DAY, HOUR, toIso } from '@/lib/base/time';
import { QUARTER_MS, quarterOf } from './spend';

export type TimeUnit = 'hour' | 'day' | 'month';

export interface Period {
  /** YYYY-MM, YYYY-MM-DD, or for an hour its start as an ISO time, since a clock can show the same hour twice. */
  key: string;
  at: number;
}

export const isTimeUnit = (text: string): text is TimeUnit => text === 'hour' || text === 'day' || text === 'month';

const QUARTERS_IN_HALF_A_DAY = 48;

function daysIn(from: number, to: number, timeZone: string): Period[] {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short' });
  const days: Period[] = [];
  for (let at = from; at < to; at += QUARTER_MS) {
    const key = format.format(at);
    days.push({ key, at });
    for (let step = QUARTERS_IN_HALF_A_DAY; step >= 1; step = Math.floor(step / 2)) {
      while (format.format(at + step * QUARTER_MS) === key) at += step * QUARTER_MS;
    }
  }
  return days;
}

function hoursIn(from: number, to: number, timeZone: string): Period[] {
  const first = from - Number(new Intl.DateTimeFormat('en', { timeZone, minute: 'numeric' }).format(from)) * 60_000;
  return Array.from({ length: Math.ceil((to - first) / HOUR) }, (_, index) => ({
    key: toIso(first + index * HOUR),
    at: first + index * HOUR,
  }));
}

/** The periods that a range of quarter hours touches. The first day or month begins where the range does. */
export function periodsIn(from: number, to: number, unit: TimeUnit, timeZone: string): Period[] {
  if (unit === 'hour') return hoursIn(from, to, timeZone);
  const days = daysIn(from, to, timeZone);
  if (unit === 'day') return days;
  return days
    .map(({ key, at }) => ({ key: key.slice(0, 'YYYY-MM'.length), at }))
    .filter(({ key }, index, all) => key !== all[index - 1]?.key);
}

export function periodAround(at: number, unit: 'day' | 'month', timeZone: string): { from: number; to: number } {
  const reach = (unit === 'day' ? 2 : 32) * DAY;
  const starts = periodsIn(quarterOf(at) - reach, at + reach, unit, timeZone).map((period) => period.at);
  return { from: starts.findLast((start) => start <= at) ?? at, to: starts.find((start) => start > at) ?? at };
}

/** When a date, given as YYYY-MM-DD, begins. */
export function startOfDate(date: string, timeZone: string): number {
  const inUtc = Date.parse(date);
  // Years with fewer than four digits are not written as the key is, and lie before any spend.
  if (inUtc < 0 || date > '9999') return inUtc;
  return daysIn(inUtc - DAY, inUtc + 2 * DAY, timeZone).find(({ key }) => key >= date)?.at ?? inUtc;
}
