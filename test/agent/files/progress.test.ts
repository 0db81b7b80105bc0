import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Progress } from '@/agent/files/progress';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  ['redrawn in a terminal, and cleared at the end', true, '\r1\x1b[K\r2\x1b[K\r\x1b[K'],
  ['a line every few seconds in a log', false, '2\n'],
])('an import’s progress is %s', (_how, isTTY, expected) => {
  const written = [];
  const progress = new Progress({ isTTY, write: (text) => written.push(text) });
  for (const step of ['1', '2']) {
    vi.advanceTimersByTime(3000);
    progress.show(step);
  }
  progress.clear();
  expect(written.join('')).toBe(expected);
});
