import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Bus } from '@/lib/live/bus';
import { RELATIVE_TIME_REFRESH_MS } from '@/lib/live/intervals';
import { overviewFeed } from '@/lib/live/overview-feed';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const showing = (...ids) => ({
  attention: { items: [], groups: [], total: 0 },
  live: { items: ids.map((id) => ({ id })), total: ids.length },
  finished: [],
});

/** Opens a feed whose first read is still under way. */
async function open() {
  let deliver;
  const bus = await Bus.open({
    send: async (payload) => deliver(payload),
    listen: async (onMessage) => {
      deliver = onMessage;
    },
  });
  const reads = [];
  overviewFeed(bus, () => new Promise((resolve) => reads.push(resolve)))({ offer: () => true });
  const answer = async (overview) => {
    reads.at(-1)(overview);
    await vi.advanceTimersByTimeAsync(0);
  };
  return { bus, reads, answer };
}

test.each([
  ['progress in a session that it shows', ['shown'], true, 2],
  ['progress in a session that it does not show', ['other'], true, 1],
  ['any other change to a session that it does not show', ['other'], false, 2],
])('after %s, the overview has been read the right number of times', async (_, ids, isProgress, count) => {
  const { bus, reads, answer } = await open();
  await answer(showing('shown'));
  await bus.publish(ids, isProgress);
  expect(reads).toHaveLength(count);
});

test('progress during a read makes another if the read turns out to show that session', async () => {
  const { bus, reads, answer } = await open();
  await bus.publish(['new'], true);
  await answer(showing('new'));
  expect(reads).toHaveLength(2);
});

test('a quiet overview is read again five seconds after its last read, whatever caused that', async () => {
  const { bus, reads, answer } = await open();
  await answer(showing());
  await vi.advanceTimersByTimeAsync(RELATIVE_TIME_REFRESH_MS / 2);
  await bus.publish(['new']);
  await answer(showing('new'));
  await vi.advanceTimersByTimeAsync(RELATIVE_TIME_REFRESH_MS - 1);
  expect(reads).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(1);
  expect(reads).toHaveLength(3);
});
