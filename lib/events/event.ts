import type { Content, WireEvent } from '@/lib/wire/event';
import type { SourceKind } from './capabilities';

/** Where an event stands in one of the sources that delivered it. */
export interface SourcePosition {
  sourceId: string;
  position: number;
  via: SourceKind;
}

/** One event of a session, merged from every source that delivered it. Its content is stored separately. */
export interface SessionEvent extends Omit<WireEvent, 'sessionId' | 'position' | 'readAt' | 'content'> {
  /** When an agent first read it, on the server's clock. */
  seenAt: number;
  positions: SourcePosition[];
  /** It was already old whenever it was read, so it opens no alert. */
  history?: boolean;
}

/** An event with its sequence number in the session, which counts from 1. */
export interface PlacedEvent extends SessionEvent {
  seq: number;
}

/** An event as one source delivered it, before it is merged with what is stored. */
export interface ReceivedEvent {
  sessionId: string;
  sourceId: string;
  /** The source has nothing more to deliver after this batch. */
  hasSourceEnded: boolean;
  event: SessionEvent;
  content?: Content;
}

export interface EventKey {
  sessionId: string;
  key: string;
}

/** This uses `Object.assign` because a spread that adds a field takes three times as long. */
export const placedAt = (event: SessionEvent, seq: number): PlacedEvent => Object.assign({}, event, { seq });
