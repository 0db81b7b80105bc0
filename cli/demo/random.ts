import { createHash } from 'node:crypto';

/** Generates seeded random values, so that the same seed gives the same sessions. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  hex(length: number): string {
    return createHash('sha256')
      .update(`${this.seed} ${this.draws++}`)
      .digest('hex')
      .slice(0, length);
  }

  uuid(): string {
    return this.hex(32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  /** Returns an integer from `low` to `high`, both included. */
  between(low: number, high: number): number {
    return low + (Number.parseInt(this.hex(12), 16) % (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }
}
