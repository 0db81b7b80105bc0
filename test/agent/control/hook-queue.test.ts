import fs from 'node:fs';
import { expect, test } from 'vitest';
import { HookQueue } from '@/agent/control/hook-queue';
import { scratch } from '../../support/scope';

test('a hook is first once the earlier hooks of its own session have left', () => {
  const home = scratch();
  const [earlier, later] = [new HookQueue(home, 's1', 1), new HookQueue(home, 's1', 2 ** 30)];
  for (const queue of [new HookQueue(home, 's2', 1), earlier, later]) queue.join();
  expect([earlier.isFirst(), later.isFirst()]).toEqual([true, false]);
  earlier.leave();
  expect(later.isFirst()).toBe(true);
});

test('the file of a killed hook is removed by the next hook', () => {
  const home = scratch();
  new HookQueue(home, 's1', 2 ** 30).join();
  new HookQueue(home, 's2').join();
  expect(fs.readdirSync(`${home}/hooks`)).toHaveLength(1);
});
