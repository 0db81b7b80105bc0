import { setTimeout as sleep } from 'node:timers/promises';
import { DeliveryError } from './failure';

const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 15_000;

/** The delay doubles with each failure. The jitter keeps many agents from retrying at the same instant. */
export function delayAfter(failures: number, error: unknown, random: () => number = Math.random): number {
  const ceiling = Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1));
  const retryAfterMs = error instanceof DeliveryError ? (error.retryAfterMs ?? 0) : 0;
  return retryAfterMs + ceiling * (0.5 + random() / 2);
}

/** Sleeps for `ms`, and returns early without throwing if `signal` aborts. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => undefined);

export const isRetryable = (error: unknown): boolean => error instanceof DeliveryError && error.kind === 'outage';

const RETRY_TIMEOUT_MS = 60_000;

/**
 * Retries through an outage of up to a minute, and throws any other error at once. It suits commands that a person
 * waits for.
 */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  onOutage: (error: unknown) => void,
): Promise<Result> {
  const deadline = Date.now() + RETRY_TIMEOUT_MS;
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const delay = delayAfter(failures, error);
      if (!isRetryable(error) || Date.now() + delay > deadline) throw error;
      onOutage(error);
      await pause(delay);
    }
  }
}
