import { expect, test } from 'vitest';
import { parseInput } from '@/lib/base/errors';
import { DAY, HOUR, MINUTE, SECOND, toIso } from '@/lib/base/time';
import { cronTimes, dueTimeOf } from '@/lib/jobs/schedule';
import { jobSettingsSchema } from '@/lib/jobs/settings';
import { suggestSchedule } from '@/lib/jobs/suggest';

const BERLIN = 'Europe/Berlin';
const at = Date.parse;

test.each([
  ['keeps its local time when the clocks go forward', '0 9 * * *', '2027-03-27T00:00Z', ['03-27T08:00', '03-28T07:00']],
  ['expects nothing at a time that the clocks skip', '30 2 * * *', '2027-03-27T00:00Z', ['03-27T01:30', '03-29T00:30']],
  ['expects one start at a time that comes twice', '30 2 * * *', '2027-10-30T12:00Z', ['10-31T00:30', '11-01T01:30']],
  [
    'does not expect that time again after a start at it',
    '30 2 * * *',
    '2027-10-31T00:30:05Z',
    ['11-01T01:30', '11-02T01:30'],
  ],
  ['goes on after the hour that comes twice', '* * * * *', '2027-10-31T00:58:30Z', ['10-31T00:59', '10-31T02:00']],
])('a cron schedule %s', (_what, cron, after, times) => {
  expect(cronTimes(cron, BERLIN, at(after), 2).map((time) => toIso(time).slice(5, 16))).toEqual(times);
});

test('a start counts for a time that is under a minute away, unless the job runs every minute', () => {
  const dueAfter = (cron, start) => toIso(dueTimeOf({ cron, timeZone: 'UTC' }, 0, at(start))).slice(8, 16);
  expect([
    dueAfter('0 3 * * *', '2027-01-10T02:59:30Z'),
    dueAfter('0 3 * * *', '2027-01-10T02:58:30Z'),
    dueAfter('* * * * *', '2027-01-10T03:00:02Z'),
  ]).toEqual(['11T03:00', '10T03:00', '10T03:01']);
});

test.each([
  [{ cron: '61 3 * * *' }, /^cron: /],
  [{ cron: '* * * * * *' }, /^cron: must be five fields/],
  [{ cron: '0 0 30 2 *' }, /^cron: .*never comes/],
  [{ cron: '2030-01-01T00:00:00' }, /^cron: /],
  [{ cron: '' }, /^cron: /],
  [{ cron: '@daily', timeZone: 'Mars/Olympus' }, /^timeZone: /],
  [{ cron: '@daily', everySeconds: 60 }, /^everySeconds: /],
  [{ everySeconds: 0 }, /^everySeconds: /],
  [{ graceSeconds: -1 }, /^graceSeconds: /],
])('the settings %j are refused, and the field is named', (settings, message) => {
  expect(() => parseInput(jobSettingsSchema, settings)).toThrow(message);
});

const startsEvery = (gap, count, last = at('2027-01-15T02:30Z')) =>
  Array.from({ length: count }, (_, index) => last - index * gap + (index % 3) * 40 * SECOND);
const isWeekday = (time) => ![0, 6].includes(new Date(time).getUTCDay());

test.each([
  ['every night', startsEvery(DAY, 8), { cron: '30 3 * * *', timeZone: BERLIN, graceSeconds: 420 }],
  ['on weekdays', startsEvery(DAY, 19).filter(isWeekday), { cron: '30 3 * * 1-5' }],
  ['every week', startsEvery(7 * DAY, 5), { cron: '30 3 * * 5' }],
  ['every four hours', startsEvery(4 * HOUR, 9).map((time) => time - (time % (2 * MINUTE))), { everySeconds: 14_400 }],
])('a job that ran %s has that suggested', (_when, starts, schedule) => {
  expect(suggestSchedule(starts, BERLIN)).toMatchObject(schedule);
});

test('nothing is suggested from few starts, or from irregular ones', () => {
  const irregular = [100, 97, 80, 79, 40, 31, 2].map((hours) => hours * HOUR);
  expect([suggestSchedule(startsEvery(DAY, 4), BERLIN), suggestSchedule(irregular, BERLIN)]).toEqual([
    undefined,
    undefined,
  ]);
});
