// Test files share a process, so that the source is loaded and warmed up once. This runs before each of them.
import { afterAll, vi } from 'vitest';
import { resetIds } from './ids';
import { cleanUpAll } from './scope';

resetIds();
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  return cleanUpAll();
});
