import type { PlacedEvent, SessionEvent, Sighting } from './event';

/** Where a session's timeline ends, and where each of its sources has got to in it. */
export interface Tip {
  seq: number;
  streamSeq: number;
  at: number;
  cursors: { sourceId: string; position: number; seq: number }[];
}

export const EMPTY_TIP: Tip = { seq: 0, streamSeq: 0, at: 0, cursors: [] };

export function advance(tip: Tip, event: PlacedEvent, sightings: Sighting[]): Tip {
  let { cursors } = tip;
  for (const { sourceId, position } of sightings) {
    const cursor = cursors.find((known) => known.sourceId === sourceId);
    if (cursor && cursor.position > position) continue;
    cursors = [...cursors.filter((known) => known !== cursor), { sourceId, position, seq: event.seq }];
  }
  if (event.seq <= tip.seq) return { ...tip, cursors };
  return { seq: event.seq, streamSeq: event.origin === 'stream' ? event.seq : tip.streamSeq, at: event.at, cursors };
}

function cursorBefore(tip: Tip, sighting: Sighting): Tip['cursors'][number] | undefined {
  return tip.cursors.find(({ sourceId, position }) => sourceId === sighting.sourceId && position < sighting.position);
}

/** Whether a new event belongs at the very end. */
export function comesNext(tip: Tip, event: SessionEvent, sighting: Sighting): boolean {
  const cursor = cursorBefore(tip, sighting);
  if (!cursor) return false;
  return event.origin === 'stream' ? cursor.seq === tip.streamSeq : cursor.seq === tip.seq || event.at >= tip.at;
}

/** Whether one more copy of a stored event leaves the order as it is. */
export function keepsOrder(tip: Tip, stored: PlacedEvent, sighting: Sighting): boolean {
  const cursor = cursorBefore(tip, sighting);
  return cursor !== undefined && (sighting.via === 'transcript' || cursor.seq < stored.seq);
}
