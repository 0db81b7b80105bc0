// Rebuilds only the end of a timeline, where that is sure to give the same order as rebuilding all of it.
import type { Sliced } from '@/lib/base/slices';
import { capabilitiesAt, capabilitiesOfEvent } from './capabilities';
import type { PlacedEvent, SessionEvent, SourcePosition } from './event';
import { type Extension, rebuild } from './extend';
import type { TimelineEnd } from './timeline-end';

/** A stored timeline, cut in two at a checkpoint. */
export interface Cut {
  checkpoint: TimelineEnd;
  end: TimelineEnd;
  /** The events after the checkpoint, in order. */
  later: PlacedEvent[];
}

function firstPositionsIn(events: PlacedEvent[]): Map<string, number> {
  const first = new Map<string, number>();
  for (const { sourceId, position } of events.flatMap(({ positions }) => positions))
    first.set(sourceId, Math.min(position, first.get(sourceId) ?? position));
  return first;
}

/** Returns true if none of the received events can come before the checkpoint. */
function allComeLater({ checkpoint, end, later }: Cut, known: PlacedEvent[], received: SessionEvent[]): boolean {
  const firstLater = firstPositionsIn(later);
  const knownByKey = new Map(known.map((event) => [event.key, event]));
  const isRecent = ({ at }: SessionEvent): boolean => at > checkpoint.latestAt;

  const comesLater = (event: SessionEvent, place: SourcePosition): boolean => {
    const stored = knownByKey.get(event.key);
    const areRecent = isRecent(event) && isRecent(stored ?? event);
    // Merging may change an event's time, and so its place.
    if (stored && (stored.seq <= checkpoint.seq || (stored.at !== event.at && !areRecent))) return false;
    if (!capabilitiesOfEvent(event).hasConversation) return areRecent;
    const first = firstLater.get(place.sourceId);
    if (first !== undefined) return place.position >= first;
    const cursor = end.cursors.find(({ sourceId }) => sourceId === place.sourceId);
    // A stream's next event directly follows its last, whatever its time.
    return areRecent && (!cursor || (!capabilitiesAt(place).isAuthoritative && cursor.position < place.position));
  };
  return received.every((event) => event.positions.every((place) => comesLater(event, place)));
}

const firstOfStream = (events: PlacedEvent[]): string | undefined =>
  events.find((event) => capabilitiesOfEvent(event).isAuthoritative)?.key;

/** Returns undefined if the order before the checkpoint may change. `known` are the stored versions of received events. */
export function* rebuildEnd(cut: Cut, known: PlacedEvent[], received: SessionEvent[]): Sliced<Extension | undefined> {
  if (!allComeLater(cut, known, received)) return undefined;
  const { checkpoint, end, later } = cut;
  // A source may have delivered events from before the checkpoint since it was saved.
  const cursors = end.cursors.flatMap((cursor) =>
    cursor.seq <= checkpoint.seq ? cursor : checkpoint.cursors.filter(({ sourceId }) => sourceId === cursor.sourceId),
  );
  // Where sources contradict each other, one may have events on the wrong side of the checkpoint.
  const firstLater = firstPositionsIn(later);
  if (cursors.some(({ sourceId, position }) => position > (firstLater.get(sourceId) ?? position))) return undefined;
  const extension = yield* rebuild({ ...checkpoint, cursors }, later, received);
  // The run that was under way at the checkpoint must go on first, and the later events alone do not show which it is.
  const first = firstOfStream(later);
  return first === undefined || first === firstOfStream(extension.toFold) ? extension : undefined;
}
