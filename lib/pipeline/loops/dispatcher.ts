import { setMaxListeners } from 'node:events';
import { SECOND } from '@/lib/base/time';
import { channelsWithWork, sendNext } from '@/lib/channels/outbox';
import { type Runtime, senderOf } from '@/lib/server/runtime';

/** How long a stop waits for a message that is on its way. One that is cut off may arrive twice. */
const LAST_CHANCE_MS = 3 * SECOND;

/** Empties the outbox, each channel by itself, so that a dead one delays no other. */
export class Courier {
  private readonly rounds = new Map<string, Promise<void>>();
  private readonly giveUp = new AbortController();
  private isStopping = false;

  constructor(private readonly runtime: Runtime) {
    setMaxListeners(0, this.giveUp.signal);
  }

  /** Starts on whatever is due, and does not wait for it. */
  async setOut(): Promise<void> {
    for (const id of await channelsWithWork(this.runtime.db, this.runtime.now())) {
      if (this.rounds.has(id)) continue;
      const round = this.serve(id)
        .catch((error: unknown) => this.runtime.log.failure('Sending an alert', error))
        .finally(() => this.rounds.delete(id));
      this.rounds.set(id, round);
    }
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    const timer = setTimeout(() => this.giveUp.abort(), LAST_CHANCE_MS);
    await Promise.all(this.rounds.values());
    clearTimeout(timer);
  }

  private async serve(channelId: string): Promise<void> {
    const { db, bus } = this.runtime;
    const sender = { ...senderOf(this.runtime), signal: this.giveUp.signal };
    while (!this.isStopping && (await sendNext(db, channelId, sender))) await bus.publishOther();
  }
}
