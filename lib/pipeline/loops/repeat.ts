import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@/lib/base/log';

/** Repeats `work` with a pause in between until `signal` aborts. Only the first of a series of failures is logged. */
export async function repeat(
  doing: string,
  pauseMs: number,
  { signal, log }: { signal: AbortSignal; log: Log },
  work: () => Promise<void>,
): Promise<void> {
  let isFailing = false;
  while (!signal.aborted) {
    try {
      await work();
      isFailing = false;
    } catch (error) {
      if (!isFailing) log.failure(doing, error);
      isFailing = true;
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
  }
}
