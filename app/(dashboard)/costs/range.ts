// The cost pages show a range of whole days in the viewer's time zone.
import { dayOf, startOfDay } from '@/app/_data/days';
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
}

export const PRESETS = [
  { value: '1', label: 'Today' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: '90', label: 'Last 90 days' },
  { value: 'month', label: 'This month' },
  { value: 'last-month', label: 'Last month' },
];

const isDay = (text: string | null): text is string =>
  /^2\d{3}-\d\d-\d\d$/.test(text ?? '') && !Number.isNaN(dayOf(text ?? '').getTime());

export const startOfMonth = (date: Date, monthsLater = 0): Date =>
  new Date(date.getFullYear(), date.getMonth() + monthsLater);

export const dayCountOf = ({ from, to }: Range): number => Math.round((to.getTime() - from.getTime()) / DAY);

export function rangeOf({ days, start, end }: RangeChoice, now: number): Range {
  if (isDay(start) && isDay(end)) {
    const [first = start, last = end] = [start, end].sort();
    return { from: dayOf(first), to: startOfDay(dayOf(last), 1) };
  }
  const today = new Date(now);
  if (days === 'last-month') return { from: startOfMonth(today, -1), to: startOfMonth(today) };
  const count = /^[1-9]\d{0,3}$/.test(days) ? Number(days) : 30;
  return { from: days === 'month' ? startOfMonth(today) : startOfDay(now, 1 - count), to: startOfDay(now, 1) };
}

/**
 * Returns the period to compare a range with. Whole months are compared with the months before them. A range that has
 * not ended yet is compared with the same elapsed time of the period before.
 */
export function rangeBefore(range: Range, isMonthSoFar: boolean, now: number): Range {
  const { from, to } = range;
  const months = isMonthSoFar
    ? 1
    : from.getDate() === 1 && to.getDate() === 1
      ? Math.round(dayCountOf(range) / 30.4)
      : 0;
  const start = months > 0 ? startOfMonth(from, -months) : startOfDay(from, -dayCountOf(range));
  const elapsed = Math.max(0, quarterOf(now) + QUARTER_MS - from.getTime());
  return { from: start, to: now < to.getTime() ? new Date(Math.min(from.getTime(), start.getTime() + elapsed)) : from };
}
