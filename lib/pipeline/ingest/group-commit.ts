// A transaction costs about thirty statements however little it holds, and live runs send many small batches.
import { isDatabaseUnavailable } from '@/db/failure';

const MAX_GROUP = 64;
const MAX_AT_ONCE = 3;

/** The next group starts after this long even if the previous one has not finished. */
export const MAX_WAIT_MS = 500;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Groups the items that arrive while earlier ones are being committed. An item never waits for a group to fill. */
export class GroupCommitQueue<Item, Result> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  /** The items of failed groups. Each is tried again alone, so that one bad item does not fail the others. */
  private readonly alone: Waiting<Item, Result>[] = [];
  private working = 0;
  private awaited?: NodeJS.Timeout;

  /** `work` returns one result for each item, in order, and must be safe to repeat. */
  constructor(private readonly work: (items: Item[]) => Promise<Result[]>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      this.beginNext();
    });
  }

  private beginNext(): void {
    if (this.awaited || this.working >= MAX_AT_ONCE) return;
    // Retried items may all be waiting for a lock, so one slot is always kept for new ones.
    const takesAlone = this.alone.length > 0 && this.working < MAX_AT_ONCE - 1;
    const group = takesAlone ? this.alone.splice(0, 1) : this.waiting.splice(0, MAX_GROUP);
    if (group.length === 0) return;
    const goOn = (): void => {
      clearTimeout(timer);
      if (this.awaited === timer) this.awaited = undefined;
      this.beginNext();
    };
    const timer = setTimeout(goOn, MAX_WAIT_MS);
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
      if (group.length === 1 || isDatabaseUnavailable(error)) for (const { reject } of group) reject(error);
      else this.alone.push(...group);
    }
  }
}
