import { expect, test } from 'vitest';
import { parseRetryAfter } from '@/lib/base/retry-after';

const NOW = Date.UTC(2026, 0, 1);
const MAX_MS = 60_000;
const dateIn = (ms) => new Date(NOW + ms).toUTCString();

test.each([
  ['0', 0],
  ['20', 20_000],
  ['1.5', 1500],
  [dateIn(20_000), 20_000],
])('Retry-After: %s asks for a wait of %i ms', (header, waitMs) => {
  expect(parseRetryAfter(header, NOW, MAX_MS)).toBe(waitMs);
});

test.each(['3600', dateIn(3_600_000)])('Retry-After: %s is cut to the longest wait allowed', (header) => {
  expect(parseRetryAfter(header, NOW, MAX_MS)).toBe(MAX_MS);
});

test.each([undefined, '', 'soon', '-5', dateIn(-1000)])('Retry-After: %j is ignored', (header) => {
  expect(parseRetryAfter(header, NOW, MAX_MS)).toBeUndefined();
});
