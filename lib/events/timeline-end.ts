// Remembers where a session's timeline ends, so that events which arrive in order can be added without reading it.
import { capabilitiesAt, capabilitiesOfEvent } from './capabilities';
import type { PlacedEvent, SessionEvent, SourcePosition } from './event';

/** The latest position that one source has delivered, and the sequence number of the event there. */
interface Cursor {
  sourceId: string;
  position: number;
  seq: number;
}

export interface TimelineEnd {
  seq: number;
  /** The sequence number of the last event from an authoritative source. */
  streamSeq: number;
  at: number;
  /** The latest time of any event, which need not be the last event's. */
  latestAt: number;
  cursors: Cursor[];
}

export const EMPTY_TIMELINE: TimelineEnd = { seq: 0, streamSeq: 0, at: 0, latestAt: 0, cursors: [] };

export function advance(end: TimelineEnd, event: PlacedEvent, positions: SourcePosition[]): TimelineEnd {
  let { cursors } = end;
  for (const { sourceId, position } of capabilitiesOfEvent(event).hasConversation ? positions : []) {
    const cursor = cursors.find((known) => known.sourceId === sourceId);
    if (cursor && cursor.position > position) continue;
    cursors = [...cursors.filter((known) => known !== cursor), { sourceId, position, seq: event.seq }];
  }
  if (event.seq <= end.seq) return { ...end, cursors };
  const streamSeq = capabilitiesOfEvent(event).isAuthoritative ? event.seq : end.streamSeq;
  return { seq: event.seq, streamSeq, at: event.at, latestAt: Math.max(end.latestAt, event.at), cursors };
}

function cursorBefore(end: TimelineEnd, { sourceId, position }: SourcePosition): Cursor | undefined {
  return end.cursors.find((cursor) => cursor.sourceId === sourceId && cursor.position < position);
}

/** Returns true if a new event belongs at the very end of the timeline. */
export function comesNext(end: TimelineEnd, event: SessionEvent, position: SourcePosition): boolean {
  if (!capabilitiesOfEvent(event).hasConversation) return event.at > end.at;
  const cursor = cursorBefore(end, position);
  if (!cursor) return false;
  if (capabilitiesOfEvent(event).isAuthoritative) return cursor.seq === end.streamSeq;
  return cursor.seq === end.seq || event.at >= end.at;
}

/** Returns true if receiving a stored event from one more source leaves the order of the timeline as it is. */
export function keepsOrder(end: TimelineEnd, stored: PlacedEvent, position: SourcePosition): boolean {
  const cursor = cursorBefore(end, position);
  return cursor !== undefined && (!capabilitiesAt(position).isAuthoritative || cursor.seq < stored.seq);
}
