import type { Channel } from '@/db/database';
import type { TextChunk } from '@/lib/wire/typing';
import { type Change, EVERYTHING } from './change';
import { PING_MS } from './intervals';

type Signal = Change | { piece: TextChunk } | { commandFor: string } | { watched: string } | { access: true };

export interface Subscriber {
  onChange?(change: Change): void;
  /** This is session content. */
  onTextChunk?(piece: TextChunk): void;
  onCommand?(sourceId: string): void;
  /** Someone may have lost a right. */
  onAccess?(): void;
  onClose?(): void;
}

/** Postgres refuses a notification of 8,000 bytes. */
const MAX_PAYLOAD_BYTES = 7000;

const fits = (signal: Signal): boolean => Buffer.byteLength(JSON.stringify(signal)) <= MAX_PAYLOAD_BYTES;

/** Carries news to every server on the database. Publish after the commit, so that a reader who then fetches sees it. */
export class Bus {
  private readonly subscribers = new Set<Subscriber>();
  private readonly watched = new Map<string, NodeJS.Timeout>();

  private constructor(private readonly channel: Channel) {}

  static async open(channel: Channel): Promise<Bus> {
    const bus = new Bus(channel);
    await channel.listen(
      (payload) => bus.deliver(JSON.parse(payload) as Signal),
      () => {
        bus.deliver(EVERYTHING);
        bus.deliver({ access: true });
      },
    );
    return bus;
  }

  async publish(sessionIds: string[]): Promise<void> {
    if (sessionIds.length > 0) await this.send(fits({ sessionIds }) ? { sessionIds } : { sessionIds: null });
  }

  /** For a change to anything but a session, such as an alert. */
  publishOther(): Promise<void> {
    return this.send({ sessionIds: [], other: true });
  }

  publishAccess(): Promise<void> {
    return this.send({ access: true });
  }

  publishCommand(sourceId: string): Promise<void> {
    return this.send({ commandFor: sourceId });
  }

  async publishTextChunk(piece: TextChunk): Promise<void> {
    if (fits({ piece })) await this.send({ piece });
  }

  /** It holds for two pings. */
  publishWatched(sessionId: string): Promise<void> {
    return this.send({ watched: sessionId });
  }

  isWatched(sessionId: string): boolean {
    return this.watched.has(sessionId);
  }

  /** Streams and long polls, each of which has one subscriber that ends it. */
  get connectionCount(): number {
    return [...this.subscribers].filter(({ onClose }) => onClose).length;
  }

  subscribe(subscriber: Subscriber): () => void {
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  close(): void {
    for (const subscriber of this.subscribers) subscriber.onClose?.();
  }

  private send(signal: Signal): Promise<void> {
    return this.channel.send(JSON.stringify(signal));
  }

  private deliver(signal: Signal): void {
    if ('watched' in signal) {
      clearTimeout(this.watched.get(signal.watched));
      this.watched.set(signal.watched, setTimeout(() => this.watched.delete(signal.watched), 2 * PING_MS).unref());
    }
    for (const subscriber of this.subscribers) {
      if ('sessionIds' in signal) subscriber.onChange?.(signal);
      else if ('piece' in signal) subscriber.onTextChunk?.(signal.piece);
      else if ('commandFor' in signal) subscriber.onCommand?.(signal.commandFor);
      else if ('access' in signal) subscriber.onAccess?.();
    }
  }
}
