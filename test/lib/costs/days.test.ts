import { expect, test } from 'vitest';
import { periodsIn } from '@/lib/costs/days';

test.each([
  ['Asia/Kathmandu', ['2026-03-28T18:15', '2026-03-29T18:15']],
  ['Europe/Berlin', ['2026-03-28T23:00', '2026-03-29T22:00']],
])('days in %s begin at its own midnight', (timeZone, starts) => {
  const days = periodsIn(Date.parse('2026-03-28T12:00Z'), Date.parse('2026-03-30T12:00Z'), 'day', timeZone);
  expect(days.map(({ key }) => key)).toEqual(['2026-03-28', '2026-03-29', '2026-03-30']);
  expect(days.slice(1).map(({ at }) => new Date(at).toISOString().slice(0, 16))).toEqual(starts);
});
