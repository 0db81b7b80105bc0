import { expect, test } from 'vitest';
import { describeTimes } from '@/app/_data/days';
import { rangeBefore, rangeOf } from '@/app/(dashboard)/costs/range';

const NOW = new Date(2026, 2, 31, 10, 5).getTime();
const shown = ({ from, to }) => [from, to].map((time) => time.toLocaleString('sv-SE').slice(5, 16));

test.each([
  [{ days: '7' }, ['03-25 00:00', '04-01 00:00'], ['03-18 00:00']],
  [{ days: '1' }, ['03-31 00:00', '04-01 00:00'], ['03-30 00:00', '03-30 10:15']],
  [{ days: 'month' }, ['03-01 00:00', '04-01 00:00'], ['02-01 00:00', '03-01 00:00']],
  [{ days: 'last-month' }, ['02-01 00:00', '03-01 00:00'], ['01-01 00:00', '02-01 00:00']],
  [
    { days: '30', start: '2026-01-12', end: '2026-01-10' },
    ['01-10 00:00', '01-13 00:00'],
    ['01-07 00:00', '01-10 00:00'],
  ],
  [{ days: '24h' }, ['03-30 10:15', '03-31 10:15'], []],
  [
    { days: '30', from: '2026-01-10T22:10', to: '2026-01-11T05:50' },
    ['01-10 22:00', '01-11 06:00'],
    ['01-09 22:00', '01-10 06:00'],
  ],
])('%j is the range %j, and is compared with as much of the one before', (choice, range, before) => {
  const chosen = rangeOf(choice, NOW);
  expect(shown(chosen)).toEqual(range);
  expect(shown(rangeBefore(chosen, choice.days === 'month', NOW)).slice(0, before.length)).toEqual(before);
});

test.each([
  { days: 'nonsense' },
  { days: '30', start: '2026-13-01', end: '2026-01-10' },
  { days: '30', start: '2026-02-30', end: '2026-03-10' },
  { days: '30', start: '2026-01-10' },
  { days: '30', from: '2026-01-10T06:00', to: '2026-01-10T05:00' },
  { days: '30', from: 'last night' },
])('%j is no range', (choice) => {
  expect(rangeOf(choice, NOW)).toBeUndefined();
});

test('a range names its years unless it lies in this one', () => {
  const described = (...days) => describeTimes(...days.map((day) => `${day}T00:00`), NOW);
  expect(described('2026-12-01', '2027-01-01')).toBe('Dec 1 to Dec 31');
  expect(described('2025-12-01', '2026-01-02')).toBe('Dec 1, 2025 to Jan 1, 2026');
});
