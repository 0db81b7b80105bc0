import type { Part } from '@/lib/wire/batch';

/** The server works on one batch while its database stores the other. More would only delay the batches of live runs. */
const MAX_IN_FLIGHT = 2;

const idsIn = (parts: Part[]): Set<string> =>
  new Set(parts.flatMap(({ source, events }) => [source.id, ...events.map(({ sessionId }) => sessionId)]));

/**
 * Sends batches without waiting for each receipt. A batch waits for any that shares a source or a session with it,
 * because events that arrive out of order cost the server far more.
 */
export class InFlightBatches {
  private readonly pending = new Map<Promise<void>, Set<string>>();
  /** Once a batch has failed, every later call throws its error. */
  private failed?: Promise<void>;

  constructor(private readonly send: (parts: Part[]) => Promise<void>) {}

  /** Resolves once the batch is on its way. Wait for that before adding another. */
  async add(parts: Part[]): Promise<void> {
    const ids = idsIn(parts);
    for (const [sending, others] of this.pending) if ([...ids].some((id) => others.has(id))) await sending;
    while (this.pending.size >= MAX_IN_FLIGHT) await Promise.race(this.pending.keys());
    await this.failed;
    const sending: Promise<void> = this.send(parts).then(() => void this.pending.delete(sending));
    sending.catch(() => {
      this.failed = sending;
    });
    this.pending.set(sending, ids);
  }

  /** Resolves once the server has every batch. */
  async finish(): Promise<void> {
    await Promise.all(this.pending.keys());
  }
}
