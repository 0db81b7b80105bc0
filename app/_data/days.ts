// Calendar days in the viewer's time zone.
import { MINUTE } from '@/lib/base/time';

export const viewerTimeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function startOfDay(at: number | Date, daysLater = 0): Date {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater);
}

/** In some time zones an hour does not begin with one of UTC's. */
export function startOfHour(at: number | Date): Date {
  const date = new Date(at);
  return new Date(date.getTime() - date.getMinutes() * MINUTE - (date.getTime() % MINUTE));
}

/** Returns YYYY-MM-DD, which is the Swedish date format. */
export const dayKey = (date: Date): string => date.toLocaleDateString('sv-SE');

/** Returns YYYY-MM-DDTHH:mm, which is what a field for a date and time holds. */
export const minuteKey = (date: Date): string => `${dayKey(date)}T${formatHour(date)}`;

export const isMidnight = (time: Date): boolean => time.getTime() === startOfDay(time).getTime();

export const dayOf = (key: string): Date => new Date(`${key}T00:00`);

export const formatDay = (date: Date): string => date.toLocaleDateString('en-US', { month: 'short', day: 'numeric' });

export const formatHour = (date: Date): string => date.toLocaleTimeString('en-GB', { timeStyle: 'short' });

/** Describes a time range from a URL, in which either end may be missing or invalid. */
export function describeTimes(from: string | null, to: string | null, now = Date.now()): string {
  const [start, end] = [from, to].map((time) => (time ? new Date(time) : undefined));
  if ([start, end].some((time) => time && Number.isNaN(time.getTime()))) return 'Invalid time';
  const isByDay = [start, end].every((time) => !time || isMidnight(time));
  const last = end && new Date(end.getTime() - 1);
  const needsYear = [start, last].some((time) => time && time.getFullYear() !== new Date(now).getFullYear());
  const day = (time: Date): string => (needsYear ? `${formatDay(time)}, ${time.getFullYear()}` : formatDay(time));
  const exact = (time: Date): string => `${day(time)} ${formatHour(time)}`;
  // The end is not part of the range.
  const names = [start && (isByDay ? day(start) : exact(start)), end && last && (isByDay ? day(last) : exact(end))];
  if (start && end) return [...new Set(names)].join(' to ');
  return start ? `Since ${names[0]}` : `Until ${names[1]}`;
}
