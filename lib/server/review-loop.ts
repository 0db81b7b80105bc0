import { setTimeout as sleep } from 'node:timers/promises';
import { reviewDueSessions } from '@/lib/sessions/store/verdicts';
import { logError } from './log';
import { momentOf, type Runtime } from './runtime';

const INTERVAL_MS = 1000;

/** A gap this long means that the machine slept or the database was away, and agents could not be heard. */
const DEAF_AFTER_MS = 30_000;

/** Applies deadlines until `signal` aborts. */
export async function reviewLoop(runtime: Runtime, signal: AbortSignal): Promise<void> {
  let lastReviewAt = runtime.now();
  let isFailing = false;
  while (!signal.aborted) {
    try {
      if (runtime.now() - lastReviewAt > DEAF_AFTER_MS) runtime.listeningSince = runtime.now();
      await runtime.bus.publish(await reviewDueSessions(runtime.db, momentOf(runtime)));
      lastReviewAt = runtime.now();
      isFailing = false;
    } catch (error) {
      if (!isFailing) logError('Checking deadlines', error);
      isFailing = true;
    }
    await sleep(INTERVAL_MS, undefined, { signal }).catch(() => undefined);
  }
}
