import type { Part, SourceReport } from '@/lib/wire/batch';
import { messageOf, warnOnce } from '../errors';
import { deliverBatch } from './drain';
import { outcomesOf, partWithoutContent } from './parts';
import type { Spool } from './spool';

const MEMORY_BYTES = 16 * 2 ** 20;

type Entry = { file: string } | { part: Part; bytes: number };

const inMemory = (part: Part): Entry & { bytes: number } => ({ part, bytes: JSON.stringify(part).length });

/**
 * Queues one source's undelivered parts in order. They are kept in the spool, or in memory while the spool cannot take
 * them.
 */
export class Backlog {
  private entries: Entry[] = [];
  /** This counts the events that fitted neither in the spool nor in memory. */
  dropped = 0;
  /** This is the error from the last failed write to the spool. */
  spoolError?: string;
  private readonly warnOnce = warnOnce();

  constructor(private readonly spool?: Spool) {}

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  async add(part: Part): Promise<void> {
    try {
      if (this.spool) return void this.entries.push({ file: await this.spool.write(part) });
    } catch (error) {
      this.spoolError = messageOf(error);
    }
    this.keepInMemory(part);
  }

  /** Delivers one batch from the front. */
  async deliver(send: (parts: Part[]) => Promise<unknown>): Promise<void> {
    const onDisk = 'file' in (this.entries[0] ?? {});
    const end = this.entries.findIndex((entry) => 'file' in entry !== onDisk);
    const front = this.entries.slice(0, end === -1 ? undefined : end);
    if (this.spool && onDisk) {
      const files = await deliverBatch(
        this.spool,
        front.flatMap((entry) => ('file' in entry ? entry.file : [])),
        send,
      );
      this.entries.splice(0, files);
    } else {
      await send(front.flatMap((entry) => ('part' in entry ? entry.part : [])));
      this.entries.splice(0, front.length);
    }
  }

  /**
   * Saves as much as fits of the in-memory parts to the spool's reserved space, before exit. Returns how many events
   * are lost.
   */
  async saveBeforeExit(source: SourceReport): Promise<number> {
    if (this.entries.every((entry) => 'file' in entry)) return this.dropped;
    const events = this.entries.flatMap((entry) => ('part' in entry ? entry.part.events : []));
    for (const kept of [events, outcomesOf(events), []]) {
      const droppedEvents = this.dropped + events.length - kept.length;
      const name = await this.spool
        ?.write({ source: { ...source, droppedEvents }, events: kept }, { useReserve: true })
        .catch(() => undefined);
      if (name) return droppedEvents;
    }
    return this.dropped + events.length;
  }

  /** As memory fills up, this drops content first, and then every event except results and exits. */
  private keepInMemory(part: Part): void {
    const fits = (entry: { bytes: number }, limit: number): boolean =>
      this.entries.reduce((bytes, kept) => bytes + ('part' in kept ? kept.bytes : 0), entry.bytes) <= limit;
    const whole = inMemory(part);
    if (fits(whole, MEMORY_BYTES / 2)) return void this.entries.push(whole);
    this.warnOnce('Neither the spool nor memory has room for waiting events, so they lose their content.');
    const stripped = inMemory(partWithoutContent(part));
    if (fits(stripped, MEMORY_BYTES * 0.9)) return void this.entries.push(stripped);

    const outcomes = outcomesOf(part.events);
    const events = fits(inMemory({ ...part, events: outcomes }), MEMORY_BYTES) ? outcomes : [];
    this.dropped += part.events.length - events.length;
    if (this.dropped > 0)
      this.warnOnce('Neither the spool nor memory has room for waiting events, so some are dropped.');
    if (events.length > 0 || part.source.ended)
      this.entries.push(inMemory({ source: { ...part.source, droppedEvents: this.dropped }, events }));
  }
}
