import { expect, test } from 'vitest';
import {
  formatCompact,
  formatDuration,
  formatElapsed,
  formatMarkedUsd,
  formatPercent,
  formatUsd,
} from '@/lib/base/format';

test('money is shown to the cent, and small sums to three significant digits', () => {
  expect([0, 0.000612, 0.1489, 1, 1234.567].map(formatUsd)).toEqual([
    '$0.00',
    '$0.000612',
    '$0.149',
    '$1.00',
    '$1,234.57',
  ]);
});

test('nothing spent reads as unpriced only where no model has a price', () => {
  const shown = (listCostUsd) => formatMarkedUsd(0, { estimated: false, unpriced: true, listCostUsd });
  expect([shown(0), shown(5)]).toEqual(['unpriced', '$0.00*']);
});

test('a tiny share does not read as none', () => {
  expect([0, 0.0004, 0.015, 0.36].map(formatPercent)).toEqual(['0%', '<0.1%', '1.5%', '36%']);
});

test('counts are shortened', () => {
  expect([999, 41_900, 1_234_567].map(formatCompact)).toEqual(['999', '41.9k', '1.2M']);
});

test('a duration is never rounded up past a limit that it has not reached', () => {
  expect([-5, 59_999, 599_999, 3_660_000, 90_000_000].map(formatDuration)).toEqual([
    '0 s',
    '59 s',
    '9 min',
    '1 h 1 min',
    '1 d 1 h',
  ]);
  expect([263, 6399, 70_000, 180_400].map(formatElapsed)).toEqual(['263 ms', '6.3 s', '1 min 10 s', '3 min']);
});
