import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test, vi } from 'vitest';
import { refresher } from '@/app/_data/refresher';
import { COSTLY_GAP_MS } from '@/lib/live/intervals';

test('a costly query that skips two changes catches up with them, once', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [client, queryFn] = [new QueryClient(), vi.fn(async () => 'steps')];
  const meta = { sessionId: 's1', isCostly: true };
  onTestFinished(new QueryObserver(client, { queryKey: ['steps'], queryFn, meta }).subscribe(() => {}));
  const refresh = refresher(client);
  for (const pause of [1000, 1000]) {
    await vi.advanceTimersByTimeAsync(pause);
    void refresh({ sessionIds: ['s1'], other: false });
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect(queryFn).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(3 * COSTLY_GAP_MS);
  expect(queryFn).toHaveBeenCalledTimes(2);
});
