// Works out the schedule that a job seems to follow, from when it started.
import { Temporal } from 'temporal-polyfill';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time';
import type { Schedule } from './schedule';
import { median } from './statistics';

export type Suggestion = Schedule & { graceSeconds: number };

const FEWEST_STARTS = 5;
const SHORTEST_GRACE_MS = 5 * MINUTE;

/** The other starts may have been by hand, or have followed a weekend. */
const REGULAR_SHARE = 0.7;

const isNear = (value: number, usual: number): boolean => Math.abs(value - usual) <= usual / 10;

const wholeMinutes = (ms: number): number => (Math.round(ms / MINUTE) * MINUTE) / SECOND;

function cronFor(starts: number[], isWeekly: boolean, timeZone: string): Suggestion | undefined {
  const times = starts.map((at) => Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timeZone));
  const minuteOf = ({ hour, minute }: Temporal.ZonedDateTime): number => hour * 60 + minute;
  const usual = median(times.map(minuteOf)) ?? 0;
  const regular = times.filter((time) => Math.abs(minuteOf(time) - usual) < HOUR / MINUTE);
  if (regular.length < starts.length * REGULAR_SHARE) return undefined;
  // Schedulers start late and never early, so the earliest start is the nearest to the time that was set.
  const [earliest, latest] = [Math.min(...regular.map(minuteOf)), Math.max(...regular.map(minuteOf))];
  const days = [...new Set(regular.map(({ dayOfWeek }) => dayOfWeek % 7))].sort().join();
  const spansWeek = Math.max(...starts) - Math.min(...starts) > 6 * DAY;
  const weekdays = isWeekly ? days : spansWeek && days === '1,2,3,4,5' ? '1-5' : '*';
  return {
    cron: `${earliest % 60} ${Math.floor(earliest / 60)} * * ${weekdays}`,
    everySeconds: null,
    timeZone,
    graceSeconds: wholeMinutes(SHORTEST_GRACE_MS + 2 * (latest - earliest) * MINUTE),
  };
}

/** `starts` are newest first. Returns undefined if there are too few of them, or they are irregular. */
export function suggestSchedule(starts: number[], timeZone: string): Suggestion | undefined {
  if (starts.length < FEWEST_STARTS) return undefined;
  const gaps = starts.slice(1).map((at, index) => (starts[index] ?? at) - at);
  const usual = median(gaps) ?? 0;
  if (usual < MINUTE / 2 || gaps.filter((gap) => isNear(gap, usual)).length < gaps.length * REGULAR_SHARE)
    return undefined;
  const isWeekly = isNear(usual, 7 * DAY);
  const cron = isWeekly || isNear(usual, DAY) ? cronFor(starts, isWeekly, timeZone) : undefined;
  const graceSeconds = wholeMinutes(Math.max(SHORTEST_GRACE_MS, usual / 5));
  return cron ?? { cron: null, everySeconds: wholeMinutes(usual), timeZone, graceSeconds };
}
