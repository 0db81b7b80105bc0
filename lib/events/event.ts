import type { WireEvent } from '@/lib/wire/event';

export interface Sighting {
  sourceId: string;
  position: number;
  /** `process` is a child's output or a pipe, whose end is the end of the run. */
  via: 'process' | 'file' | 'transcript';
}

/** All copies of one event, merged. Its content is kept apart. */
export interface SessionEvent extends Omit<WireEvent, 'sessionId' | 'position' | 'readAt' | 'content'> {
  /** When it was first read, on the server's clock. */
  seenAt: number;
  sightings: Sighting[];
  /** Every copy was already old when it was read, so it opens no alert. */
  history?: boolean;
}

export interface PlacedEvent extends SessionEvent {
  seq: number;
}

/** A spread that adds a field takes three times as long. */
export const placedAt = (event: SessionEvent, seq: number): PlacedEvent => Object.assign({}, event, { seq });
