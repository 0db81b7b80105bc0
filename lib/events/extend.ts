// Adds received events to a session's timeline, at its end if they are in order and by rebuilding it if not.

import { mergeBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import { capabilitiesOfEvent } from './capabilities';
import { type PlacedEvent, placedAt, type SessionEvent } from './event';
import { mergeEvents } from './merge';
import { inOrder } from './order';
import { advance, comesNext, EMPTY_TIMELINE, keepsOrder, type TimelineEnd } from './timeline-end';

export interface Extension {
  timelineEnd: TimelineEnd;
  /** The events to fold, in order. */
  toFold: PlacedEvent[];
  /** The events to store, because they are new, have gained fields or have moved. */
  toStore: PlacedEvent[];
}

/** Returns what the fold reads of an event. It ignores the final counts and stop reason that a transcript adds to a stream. */
function foldedPart(event: SessionEvent): unknown {
  const { origin, meta, context, clock, subagent, history } = event;
  const read =
    meta.kind === 'assistant' && capabilitiesOfEvent(event).hasResults
      ? { ...meta, usage: meta.usage?.sideRequests, stopReason: undefined }
      : meta;
  return [origin, read, context, clock === 'guess', subagent?.callId, history];
}

/** Adds events at the end of the timeline. Returns undefined if any is late, or changes what was already folded. */
export function append(start: TimelineEnd, known: PlacedEvent[], received: SessionEvent[]): Extension | undefined {
  const byKey = new Map(known.map((event) => [event.key, event]));
  const toStore = new Map<string, PlacedEvent>();
  const toFold: PlacedEvent[] = [];
  let timelineEnd = start;

  for (const item of received) {
    const stored = byKey.get(item.key);
    const event = stored ? placedAt(mergeEvents(stored, item), stored.seq) : placedAt(item, timelineEnd.seq + 1);
    if (stored && isSameData(stored, event)) continue;
    const fits = item.positions.every((position) =>
      stored ? keepsOrder(timelineEnd, stored, position) : comesNext(timelineEnd, item, position),
    );
    if (!fits || (stored && !isSameData(foldedPart(stored), foldedPart(event)))) return undefined;

    timelineEnd = advance(timelineEnd, event, item.positions);
    byKey.set(event.key, event);
    toStore.set(event.key, event);
    if (!stored) toFold.push(event);
  }
  return { timelineEnd, toFold, toStore: [...toStore.values()] };
}

/** Builds the whole timeline again, from every stored event and the received ones. */
export function rebuild(stored: PlacedEvent[], received: SessionEvent[]): Extension {
  const before = new Map(stored.map((event) => [event.key, event]));
  const touched = new Set(received.map((item) => item.key));
  const merged = mergeBy<SessionEvent>([...stored, ...received], (event) => event.key, mergeEvents);
  const toFold = inOrder(merged).map((event, index) => placedAt(event, index + 1));
  return {
    timelineEnd: toFold.reduce((timelineEnd, event) => advance(timelineEnd, event, event.positions), EMPTY_TIMELINE),
    toFold,
    toStore: toFold.filter((event) => touched.has(event.key) || before.get(event.key)?.seq !== event.seq),
  };
}
