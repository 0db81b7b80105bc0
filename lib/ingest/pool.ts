// A transaction costs some thirty statements however little it holds, and a live fleet sends little, often.
import { isDatabaseAway } from '@/db/database';

const MAX_GROUP = 64;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Whatever arrives while earlier work is being done is done together next. Nothing waits for company. */
export class Pool<Item, Result> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  private isWorking = false;

  /** `work` gives a result for each item, in their order, or does nothing at all and throws. */
  constructor(private readonly work: (items: Item[]) => Promise<Result[]>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      if (!this.isWorking) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.isWorking = true;
    while (this.waiting.length > 0) await this.settle(this.waiting.splice(0, MAX_GROUP));
    this.isWorking = false;
  }

  /** One bad item must not cost its neighbours, so a group that fails is done again one by one. */
  private async settle(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.work(group.map(({ item }) => item));
      for (const [index, { resolve }] of group.entries()) resolve(results[index] as Result);
    } catch (error) {
      if (group.length === 1 || isDatabaseAway(error)) for (const { reject } of group) reject(error);
      else for (const one of group) await this.settle([one]);
    }
  }
}
