import { expect, test } from 'vitest';
import { duration } from '@/agent/options';

test('a time is written with its units', () => {
  expect(['90s', '10m', '1h30m', '1.5h'].map(duration)).toEqual([90_000, 600_000, 5_400_000, 5_400_000]);
  for (const text of ['10', '', '0s', '10 m', '10ms', '30d', '-1m']) expect(() => duration(text), text).toThrow('10m');
});
