import { expect, test } from 'vitest';
import { Pool } from '@/lib/ingest/pool';
import { SharedRead } from '@/lib/live/shared-read';

test('what arrives while the pool is busy is done together, and a bad item fails alone', async () => {
  const groups = [];
  const pool = new Pool(async (items) => {
    groups.push(items);
    if (items.includes(4)) throw new Error('Bad');
    return items.map((item) => item * 10);
  });
  const results = await Promise.all([1, 2, 3, 4, 5].map((item) => pool.add(item).catch(({ message }) => message)));
  expect(results).toEqual([10, 20, 30, 'Bad', 50]);
  expect(groups.slice(0, 2)).toEqual([[1], [2, 3, 4, 5]]);
});

test('readers share a reading, but never one that began before they asked', async () => {
  const shared = new SharedRead();
  let readings = 0;
  let latecomers;
  const read = async () => {
    const reading = ++readings;
    await Promise.resolve();
    latecomers ??= [shared.get(read), shared.get(read)];
    return reading;
  };
  expect([await shared.get(read), ...(await Promise.all(latecomers))]).toEqual([1, 2, 2]);
});
