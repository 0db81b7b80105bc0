import type { Channel } from '@/db/database';

/** Names what changed and carries none of it, so it cannot show a reader more than they may fetch. */
export interface Change {
  /** Null when there are too many to name, or some may have been missed. */
  sessionIds: string[] | null;
}

export interface Subscriber {
  onChange(change: Change): void;
  onClose(): void;
}

/** Postgres refuses a notification of 8,000 bytes. */
const MAX_PAYLOAD_BYTES = 7000;
const EVERYTHING: Change = { sessionIds: null };

export class Bus {
  private readonly subscribers = new Set<Subscriber>();

  private constructor(private readonly channel: Channel) {}

  static async open(channel: Channel): Promise<Bus> {
    const bus = new Bus(channel);
    await channel.listen(
      (payload) => bus.deliver(JSON.parse(payload) as Change),
      () => bus.deliver(EVERYTHING),
    );
    return bus;
  }

  /** Call it after the commit, so that a reader who then fetches sees the change. */
  async publish(sessionIds: string[]): Promise<void> {
    if (sessionIds.length === 0) return;
    const payload = JSON.stringify({ sessionIds });
    await this.channel.send(Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES ? JSON.stringify(EVERYTHING) : payload);
  }

  /** For a change to anything but a session, such as an alert. */
  async publishOther(): Promise<void> {
    await this.channel.send(JSON.stringify({ sessionIds: [] }));
  }

  subscribe(subscriber: Subscriber): () => void {
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  close(): void {
    for (const subscriber of this.subscribers) subscriber.onClose();
  }

  private deliver(change: Change): void {
    for (const subscriber of this.subscribers) subscriber.onChange(change);
  }
}
