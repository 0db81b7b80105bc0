import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '@/lib/server/log';

/** Does `work` with a pause after each time, until `signal` aborts. A fault is logged once, until it has passed. */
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
