import { setTimeout as sleep } from 'node:timers/promises';
import { DeliveryError } from './failure';

const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 15_000;

/** Doubles with each failure. The jitter keeps a fleet from coming back at the same instant. */
export function delayAfter(failures: number, error: unknown, random: () => number = Math.random): number {
  const ceiling = Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1));
  const asked = error instanceof DeliveryError ? (error.retryAfterMs ?? 0) : 0;
  return asked + ceiling * (0.5 + random() / 2);
}

/** Ends early, and quietly, when `signal` aborts. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => undefined);

export const mayPass = (error: unknown): boolean => error instanceof DeliveryError && error.kind === 'outage';

const PATIENCE_MS = 60_000;

/** For commands that a person waits for: sits out an outage of up to a minute, and gives up at once on anything else. */
export async function patiently<Result>(
  attempt: () => Promise<Result>,
  onOutage: (error: unknown) => void,
): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const delay = delayAfter(failures, error);
      if (!mayPass(error) || Date.now() + delay > deadline) throw error;
      onOutage(error);
      await pause(delay);
    }
  }
}
