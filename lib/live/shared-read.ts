import { setTimeout as sleep } from 'node:timers/promises';

const LEAST_GAP_MS = 100;

/**
 * For what every open page asks at the same moment. Callers share one reading, but only one that begins after they asked,
 * so none is given anything staler than it would have read by itself.
 */
export class SharedRead<Result> {
  private next?: Promise<Result>;
  private rested: Promise<unknown> = Promise.resolve();

  get(read: () => Promise<Result>): Promise<Result> {
    if (this.next) return this.next;
    const next = this.rested.then(() => {
      this.next = undefined;
      const reading = read();
      this.rested = Promise.allSettled([reading, sleep(LEAST_GAP_MS)]);
      return reading;
    });
    this.next = next;
    return next;
  }
}
