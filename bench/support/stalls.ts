import { setTimeout as sleep } from 'node:timers/promises';
import { timeOf } from './figures';
import type { Server } from './server';

const PAUSE_MS = 25;

/** Asks for a page of alerts again and again while `work` runs, and returns the longest wait for an answer. */
export async function longestStall(server: Server, work: () => Promise<unknown>): Promise<number> {
  const ask = (): Promise<number> => timeOf(() => server.fetch('/alerts?limit=1'));
  await ask();
  let [isWorking, longest] = [true, 0];
  async function keepAsking(): Promise<void> {
    for (; isWorking; await sleep(PAUSE_MS)) longest = Math.max(longest, await ask());
  }
  const working = work().finally(() => {
    isWorking = false;
  });
  await Promise.all([working, keepAsking()]);
  return longest;
}
