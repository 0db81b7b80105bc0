import type { Part } from '@/lib/wire/batch';

const BATCH_EVENTS = 1000;
const BATCH_PARTS = 250;
const BATCH_BYTES = 2 * 2 ** 20;

/** Collects the parts read from files into batches, so that many small files share one request. */
export class Batcher {
  private parts: Part[] = [];
  private afterCommit: (() => void)[] = [];
  private events = 0;
  private bytes = 0;

  constructor(
    private readonly send: (parts: Part[]) => Promise<unknown>,
    private readonly maxBytes = BATCH_BYTES,
  ) {}

  /**
   * `bytes` is how much of the file the part came from. `onCommit` runs once the server has this part and all before
   * it.
   */
  async add(part: Part | undefined, bytes: number, onCommit?: () => void): Promise<void> {
    if (part) this.parts.push(part);
    if (onCommit) this.afterCommit.push(onCommit);
    this.events += part?.events.length ?? 0;
    this.bytes += part?.events.some((event) => event.content) ? bytes : 0;
    const count = Math.max(this.parts.length, this.afterCommit.length);
    if (this.events >= BATCH_EVENTS || count >= BATCH_PARTS || this.bytes >= this.maxBytes) await this.flush();
  }

  /** If sending fails, the batch is discarded. Nothing is lost, because the files can be read again. */
  async flush(): Promise<void> {
    const { parts, afterCommit } = this;
    this.parts = [];
    this.afterCommit = [];
    this.events = 0;
    this.bytes = 0;
    if (parts.length > 0) await this.send(parts);
    for (const step of afterCommit) step();
  }
}
