import { expect, onTestFinished, test, vi } from 'vitest';
import { processStateOf } from '@/agent/host/session-files';
import { HOUR } from '../../support/feed';

test('on macOS, a process that started after its session file has only reused the id', () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  const stateOf = (startedAt) => processStateOf({ sessionId: 's1', pid: process.pid, startedAt });
  expect([performance.timeOrigin - HOUR, Date.now() + HOUR, undefined].map(stateOf)).toEqual([
    'gone',
    'running',
    'running',
  ]);
});
