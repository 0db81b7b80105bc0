import { setTimeout as sleep } from 'node:timers/promises';
import { logError } from './log';

/** Does `work` with a pause after each time, until `signal` aborts. A fault is logged once, until it has passed. */
export async function repeat(
  doing: string,
  pauseMs: number,
  signal: AbortSignal,
  work: () => Promise<void>,
): Promise<void> {
  let isFailing = false;
  while (!signal.aborted) {
    try {
      await work();
      isFailing = false;
    } catch (error) {
      if (!isFailing) logError(doing, error);
      isFailing = true;
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
  }
}
