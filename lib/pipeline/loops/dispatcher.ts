import { setMaxListeners } from 'node:events';
import { SECOND } from '@/lib/base/time';
import { channelsWithWork, sendNext } from '@/lib/channels/outbox';
import type { LoopContext } from './context';

/** How long shutdown waits for a message that is being sent. A message that is cut off may arrive twice. */
const STOP_GRACE_MS = 3 * SECOND;

/** Sends what is in the outbox. Each channel is served separately, so that a dead one delays no other. */
export class Dispatcher {
  private readonly rounds = new Map<string, Promise<void>>();
  private readonly aborter = new AbortController();
  private isStopping = false;

  constructor(private readonly context: LoopContext) {
    setMaxListeners(0, this.aborter.signal);
  }

  /** Starts sending whatever is due, and does not wait for it to finish. */
  async dispatchDue(): Promise<void> {
    for (const id of await channelsWithWork(this.context.db, this.context.now())) {
      if (this.rounds.has(id)) continue;
      const round = this.serve(id)
        .catch((error: unknown) => this.context.log.failure('Sending an alert', error))
        .finally(() => this.rounds.delete(id));
      this.rounds.set(id, round);
    }
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    const timer = setTimeout(() => this.aborter.abort(), STOP_GRACE_MS);
    await Promise.all(this.rounds.values());
    clearTimeout(timer);
  }

  private async serve(channelId: string): Promise<void> {
    const { db, bus } = this.context;
    const sender = { ...this.context.sender, signal: this.aborter.signal };
    while (!this.isStopping && (await sendNext(db, channelId, sender))) await bus.publishOther();
  }
}
