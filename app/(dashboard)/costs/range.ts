// The cost pages show whole days in the viewer's time zone, or the quarter hours between two times.
import { dayKey, dayOf, isMidnight, startOfDay } from '@/app/_data/days';
import { DAY } from '@/lib/base/time';
import { QUARTER_MS, quarterOf } from '@/lib/costs/spend';

export interface Range {
  from: Date;
  to: Date;
}

export interface RangeChoice {
  days: string;
  /** These are the first and last day, as YYYY-MM-DD. If both are set, `days` is ignored. */
  start: string | null;
  end: string | null;
  /** These are ISO times, which take precedence over the days. Without `to`, the range runs until now. */
  from: string | null;
  to: string | null;
}

export const PRESETS = [
  { value: '1', label: 'Today' },
  { value: '24h', label: 'Last 24 hours' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: '90', label: 'Last 90 days' },
  { value: 'month', label: 'This month' },
  { value: 'last-month', label: 'Last month' },
];

const isDay = (text: string | null): text is string =>
  text !== null && /^2\d{3}-\d\d-\d\d$/.test(text) && dayKey(dayOf(text)) === text;

const timeOf = (text: string | null): number => (text?.match(/^2\d{3}-/) ? Date.parse(text) : Number.NaN);

export const isWholeDays = ({ from, to }: Range): boolean => isMidnight(from) && isMidnight(to);

export const startOfMonth = (date: Date, monthsLater = 0): Date =>
  new Date(date.getFullYear(), date.getMonth() + monthsLater);

export const dayCountOf = ({ from, to }: Range): number => Math.round((to.getTime() - from.getTime()) / DAY);

/** Spend is kept by the quarter hour, so the range is widened to whole ones. */
function rangeOfTimes(from: number, to: number): Range | undefined {
  return from < to ? { from: new Date(quarterOf(from)), to: new Date(quarterOf(to - 1) + QUARTER_MS) } : undefined;
}

function rangeOfDates(start: string | null, end: string | null): Range | undefined {
  if (!isDay(start) || !isDay(end)) return undefined;
  const [first = start, last = end] = [start, end].sort();
  return { from: dayOf(first), to: startOfDay(dayOf(last), 1) };
}

export const lastDays = (count: number, now: number): Range => ({
  from: startOfDay(now, 1 - count),
  to: startOfDay(now, 1),
});

/** Returns undefined if the choice, which comes from a URL, names no range. */
export function rangeOf({ days, start, end, from, to }: RangeChoice, now: number): Range | undefined {
  const endOfQuarter = quarterOf(now) + QUARTER_MS;
  if (from || to) return rangeOfTimes(timeOf(from), to ? timeOf(to) : endOfQuarter);
  if (start || end) return rangeOfDates(start, end);
  const today = new Date(now);
  if (days === '24h') return rangeOfTimes(endOfQuarter - DAY, endOfQuarter);
  if (days === 'month') return { from: startOfMonth(today), to: startOfDay(now, 1) };
  if (days === 'last-month') return { from: startOfMonth(today, -1), to: startOfMonth(today) };
  return /^[1-9]\d{0,3}$/.test(days) ? lastDays(Number(days), now) : undefined;
}

/**
 * Returns the period to compare a range with. Whole months are compared with the months before them. A range that has
 * not ended yet is compared with the same elapsed time of the period before. Times are compared with the
 * same times of earlier days, so a night is compared with the night before.
 */
export function rangeBefore(range: Range, isMonthSoFar: boolean, now: number): Range {
  const { from, to } = range;
  if (!isWholeDays(range)) {
    const shift = Math.ceil((to.getTime() - from.getTime()) / DAY) * DAY;
    const end = Math.max(from.getTime(), Math.min(to.getTime(), quarterOf(now) + QUARTER_MS));
    return { from: new Date(from.getTime() - shift), to: new Date(end - shift) };
  }
  const months = isMonthSoFar
    ? 1
    : from.getDate() === 1 && to.getDate() === 1
      ? Math.round(dayCountOf(range) / 30.4)
      : 0;
  const start = months > 0 ? startOfMonth(from, -months) : startOfDay(from, -dayCountOf(range));
  const elapsed = Math.max(0, quarterOf(now) + QUARTER_MS - from.getTime());
  return { from: start, to: now < to.getTime() ? new Date(Math.min(from.getTime(), start.getTime() + elapsed)) : from };
}
