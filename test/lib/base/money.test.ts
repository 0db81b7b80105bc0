import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '@/lib/base/collections';
import { apportion } from '@/lib/base/money';

test('a sum that is split adds up exactly, and no part is negative', () => {
  const property = fc.property(fc.nat(), fc.array(fc.nat(), { minLength: 1 }), (total, weights) => {
    const parts = apportion(total, weights);
    expect(sum(parts)).toBe(total);
    expect(parts.filter((part) => part < 0 || !Number.isInteger(part))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
