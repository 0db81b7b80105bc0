import { setTimeout as sleep } from 'node:timers/promises';

const MIN_GAP_MS = 60;

/**
 * Lets callers who ask at about the same time share one read. They only share a read that starts after they asked, so
 * nobody gets older data than they would have read themselves.
 */
export class SharedRead<Result> {
  private next?: Promise<Result>;
  private cooldown: Promise<unknown> = Promise.resolve();

  get(read: () => Promise<Result>): Promise<Result> {
    if (this.next) return this.next;
    const next = this.cooldown.then(() => {
      this.next = undefined;
      const reading = read();
      this.cooldown = Promise.allSettled([reading, sleep(MIN_GAP_MS)]);
      return reading;
    });
    this.next = next;
    return next;
  }
}
