// Adds received events to a session's timeline, at its end if they are in order and by rebuilding it if not.

import { isSameData } from '@/lib/base/json';
import { type Sliced, YIELD_EVERY } from '@/lib/base/slices';
import { capabilitiesOfEvent } from './capabilities';
import { type PlacedEvent, placedAt, type SessionEvent } from './event';
import { mergeEvents } from './merge';
import { inOrder } from './order';
import { advance, comesNext, keepsOrder, type TimelineEnd } from './timeline-end';

/** A session's state is saved at each multiple of this many events, so that a late event need not start from the first. */
export const CHECKPOINT_EVERY = 500;

export interface Extension {
  timelineEnd: TimelineEnd;
  /** Where the timeline ended at each checkpoint among `toFold`. */
  checkpoints: TimelineEnd[];
  /** The events to fold, in order. */
  toFold: PlacedEvent[];
  /** The events that are new, or may have gained fields. */
  changed: PlacedEvent[];
  /** The sequence number of the last event that was stored before. */
  lastStoredSeq: number;
  /** The whole timeline from the first event that is new or has moved. */
  tail: PlacedEvent[];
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
  const changed = new Map<string, PlacedEvent>();
  const toFold: PlacedEvent[] = [];
  const checkpoints: TimelineEnd[] = [];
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
    changed.set(event.key, event);
    if (stored) continue;
    toFold.push(event);
    if (event.seq % CHECKPOINT_EVERY === 0) checkpoints.push(timelineEnd);
  }
  const all = [...changed.values()];
  const tail = all.filter(({ seq }) => seq > start.seq);
  return { timelineEnd, checkpoints, toFold, changed: all, lastStoredSeq: start.seq, tail };
}

/** Builds the timeline again after `start`, from the events that are stored after it, in order, and the received ones. */
export function* rebuild(start: TimelineEnd, stored: PlacedEvent[], received: SessionEvent[]): Sliced<Extension> {
  const merged = new Map<string, SessionEvent>(stored.map((event) => [event.key, event]));
  const touched = new Set<string>();
  for (const [index, event] of received.entries()) {
    const earlier = merged.get(event.key);
    merged.set(event.key, earlier ? mergeEvents(earlier, event) : event);
    touched.add(event.key);
    if (index % YIELD_EVERY === 0) yield;
  }

  const toFold: PlacedEvent[] = [];
  const checkpoints: TimelineEnd[] = [];
  let timelineEnd = start;
  for (const unplaced of yield* inOrder([...merged.values()])) {
    const event = placedAt(unplaced, timelineEnd.seq + 1);
    timelineEnd = advance(timelineEnd, event, event.positions);
    toFold.push(event);
    if (event.seq % CHECKPOINT_EVERY === 0) checkpoints.push(timelineEnd);
    if (event.seq % YIELD_EVERY === 0) yield;
  }
  const firstMoved = toFold.findIndex(({ key }, index) => stored[index]?.key !== key);
  const changed = toFold.filter(({ key }) => touched.has(key));
  const tail = firstMoved === -1 ? [] : toFold.slice(firstMoved);
  return { timelineEnd, checkpoints, toFold, changed, lastStoredSeq: start.seq + stored.length, tail };
}
