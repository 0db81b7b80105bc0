// A transaction costs some thirty statements however little it holds, and a live fleet sends little, often.
import { isDatabaseAway } from '@/db/database';

const MAX_GROUP = 64;
const MAX_AT_ONCE = 3;

/** A group that takes longer no longer keeps the next one waiting. */
export const PATIENCE_MS = 500;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Whatever arrives while earlier work is being done is done together next. Nothing waits for company. */
export class Pool<Item, Result> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  /** Of groups that failed. One bad item must not cost its neighbours, so each is done again alone. */
  private readonly alone: Waiting<Item, Result>[] = [];
  private working = 0;
  private awaited?: NodeJS.Timeout;

  /** `work` gives a result for each item, in their order, and must be safe to repeat. */
  constructor(private readonly work: (items: Item[]) => Promise<Result[]>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      this.beginNext();
    });
  }

  private beginNext(): void {
    if (this.awaited || this.working >= MAX_AT_ONCE) return;
    // They may all be waiting for a lock, so they never get the last place.
    const takesAlone = this.alone.length > 0 && this.working < MAX_AT_ONCE - 1;
    const group = takesAlone ? this.alone.splice(0, 1) : this.waiting.splice(0, MAX_GROUP);
    if (group.length === 0) return;
    const goOn = (): void => {
      clearTimeout(timer);
      if (this.awaited === timer) this.awaited = undefined;
      this.beginNext();
    };
    const timer = setTimeout(goOn, PATIENCE_MS);
    this.awaited = timer;
    this.working++;
    void this.settle(group).then(() => {
      this.working--;
      goOn();
    });
  }

  private async settle(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.work(group.map(({ item }) => item));
      for (const [index, { resolve }] of group.entries()) resolve(results[index] as Result);
    } catch (error) {
      if (group.length === 1 || isDatabaseAway(error)) for (const { reject } of group) reject(error);
      else this.alone.push(...group);
    }
  }
}
