import { expect, test } from 'vitest';
import { SharedRead } from '@/lib/live/shared-read';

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
