import type { Channel } from '@/db/database';
import type { TextChunk } from '@/lib/wire/typing';
import { type Change, EVERYTHING } from './change';
import { filterChanges, type SessionFilter } from './filter-changes';
import { PING_MS } from './intervals';

/** The payload of one notification. Its key tells which kind it is. */
type BusMessage = Change | { piece: TextChunk } | { commandFor: string } | { watched: string } | { access: true };

export interface Subscriber {
  onChange?(change: Change): void;
  /** A chunk is session content, so only readers who may see content can be given it. */
  onTextChunk?(chunk: TextChunk): void;
  onCommand?(sourceId: string): void;
  /** Called when someone may have lost a right. */
  onAccess?(): void;
  onClose?(): void;
}

/** Postgres refuses a notification of 8,000 bytes. */
const MAX_PAYLOAD_BYTES = 7000;

const fits = (message: BusMessage): boolean => Buffer.byteLength(JSON.stringify(message)) <= MAX_PAYLOAD_BYTES;

/**
 * Broadcasts to every server on the database. Publish after the commit, so that a page that then refreshes sees the
 * change.
 */
export class Bus {
  private constructor(
    private readonly channel: Channel,
    private readonly subscribers = new Set<Subscriber>(),
    private readonly watched = new Map<string, NodeJS.Timeout>(),
    private readonly filter?: SessionFilter,
  ) {}

  static async open(channel: Channel): Promise<Bus> {
    const bus = new Bus(channel);
    await channel.listen(
      (payload) => bus.deliver(JSON.parse(payload) as BusMessage),
      () => {
        bus.deliver(EVERYTHING);
        bus.deliver({ access: true });
      },
    );
    return bus;
  }

  async publish(sessionIds: string[], isProgress = false): Promise<void> {
    const change: Change = { sessionIds, isProgress: isProgress || undefined };
    if (sessionIds.length > 0) await this.send(fits(change) ? change : { sessionIds: null });
  }

  /** Announces a change to something other than a session, such as an alert. */
  publishOther(): Promise<void> {
    return this.send({ sessionIds: [], other: true });
  }

  publishAccess(): Promise<void> {
    return this.send({ access: true });
  }

  publishCommand(sourceId: string): Promise<void> {
    return this.send({ commandFor: sourceId });
  }

  async publishTextChunk(chunk: TextChunk): Promise<void> {
    if (fits({ piece: chunk })) await this.send({ piece: chunk });
  }

  /** Tells all servers that someone has this session open. That expires after two ping intervals. */
  publishWatched(sessionId: string): Promise<void> {
    return this.send({ watched: sessionId });
  }

  isWatched(sessionId: string): boolean {
    return this.watched.has(sessionId);
  }

  /** Counts open streams and long polls. Each has exactly one subscriber with an `onClose`. */
  get connectionCount(): number {
    return [...this.subscribers].filter(({ onClose }) => onClose).length;
  }

  /** Returns a view of this bus whose subscribers hear of changes only to the sessions that the filter keeps. */
  limitedTo(filter: SessionFilter): Bus {
    return new Bus(this.channel, this.subscribers, this.watched, filter);
  }

  subscribe(given: Subscriber): () => void {
    const onChange = (change: Change): void => {
      if (this.subscribers.has(subscriber)) given.onChange?.(change);
    };
    const subscriber =
      this.filter && given.onChange ? { ...given, onChange: filterChanges(this.filter, onChange) } : given;
    this.subscribers.add(subscriber);
    return () => this.subscribers.delete(subscriber);
  }

  close(): void {
    for (const subscriber of this.subscribers) subscriber.onClose?.();
  }

  private send(message: BusMessage): Promise<void> {
    return this.channel.send(JSON.stringify(message));
  }

  private deliver(message: BusMessage): void {
    if ('watched' in message) {
      clearTimeout(this.watched.get(message.watched));
      this.watched.set(message.watched, setTimeout(() => this.watched.delete(message.watched), 2 * PING_MS).unref());
    }
    for (const subscriber of this.subscribers) {
      if ('sessionIds' in message) subscriber.onChange?.(message);
      else if ('piece' in message) subscriber.onTextChunk?.(message.piece);
      else if ('commandFor' in message) subscriber.onCommand?.(message.commandFor);
      else if ('access' in message) subscriber.onAccess?.();
    }
  }
}
