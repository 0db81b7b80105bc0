import { expect, onTestFinished, test, vi } from 'vitest';
import { GroupCommitQueue, MAX_WAIT_MS } from '@/lib/pipeline/ingest/group-commit';

test('what arrives while the queue is busy is committed as one group, and a bad item fails alone', async () => {
  const groups = [];
  const queue = new GroupCommitQueue(async (items) => {
    groups.push(items);
    if (items.includes(4)) throw new Error('Bad');
    return items.map((item) => item * 10);
  });
  const results = await Promise.all([1, 2, 3, 4, 5].map((item) => queue.add(item).catch(({ message }) => message)));
  expect(results).toEqual([10, 20, 30, 'Bad', 50]);
  expect(groups.slice(0, 2)).toEqual([[1], [2, 3, 4, 5]]);
});

test('an item that hangs holds the others up only briefly', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const queue = new GroupCommitQueue((items) =>
    items.includes('hangs') ? new Promise(() => {}) : Promise.resolve(items),
  );
  void queue.add('hangs');
  const next = queue.add('next');
  await vi.advanceTimersByTimeAsync(MAX_WAIT_MS);
  expect([await next, await queue.add('later')]).toEqual(['next', 'later']);
});

test('items that hang when they are retried alone leave a slot for new ones', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const queue = new GroupCommitQueue(async (items) => {
    if (items.length > 1) throw new Error('Bad');
    return items[0] === 'hangs' ? new Promise(() => {}) : items;
  });
  for (const item of ['first', 'hangs', 'hangs', 'hangs']) void queue.add(item);
  await vi.advanceTimersByTimeAsync(3 * MAX_WAIT_MS);
  expect(await queue.add('next')).toBe('next');
});
