import { mergeBy } from '@/lib/base/collections';
import type { Meta } from '@/lib/wire/meta';
import { type PlacedEvent, placedAt, type SessionEvent } from './event';
import { isSameData, mergeEvents } from './merge';
import { inOrder } from './order';
import { advance, comesNext, EMPTY_TIP, keepsOrder, type Tip } from './timeline-end';

export interface Extension {
  tip: Tip;
  /** The events to fold, in order. */
  toFold: PlacedEvent[];
  /** The events to store, because they are new, fuller or in another place. */
  toStore: PlacedEvent[];
}

/** A transcript's copy brings final counts and a stop reason, which the fold of a stream does not read. */
function foldedPart({ origin, meta, context, clock, subagent, history }: SessionEvent): unknown {
  const read: Meta =
    meta.kind === 'assistant' && origin === 'stream' ? { ...meta, usage: undefined, stopReason: undefined } : meta;
  return [origin, read, context, clock === 'guess', subagent?.callId, history];
}

/** Adds copies at the end of the timeline. Undefined if any is late, or changes what was already folded. */
export function append(start: Tip, known: PlacedEvent[], copies: SessionEvent[]): Extension | undefined {
  const byKey = new Map(known.map((event) => [event.key, event]));
  const toStore = new Map<string, PlacedEvent>();
  const toFold: PlacedEvent[] = [];
  let tip = start;

  for (const copy of copies) {
    const stored = byKey.get(copy.key);
    const event = stored ? placedAt(mergeEvents(stored, copy), stored.seq) : placedAt(copy, tip.seq + 1);
    if (stored && isSameData(stored, event)) continue;
    const fits = copy.sightings.every((sighting) =>
      stored ? keepsOrder(tip, stored, sighting) : comesNext(tip, copy, sighting),
    );
    if (!fits || (stored && !isSameData(foldedPart(stored), foldedPart(event)))) return undefined;

    tip = advance(tip, event, copy.sightings);
    byKey.set(event.key, event);
    toStore.set(event.key, event);
    if (!stored) toFold.push(event);
  }
  return { tip, toFold, toStore: [...toStore.values()] };
}

/** Lays the whole timeline out again, from every stored event and the new copies. */
export function rebuild(stored: PlacedEvent[], copies: SessionEvent[]): Extension {
  const before = new Map(stored.map((event) => [event.key, event]));
  const touched = new Set(copies.map((copy) => copy.key));
  const merged = mergeBy<SessionEvent>([...stored, ...copies], (event) => event.key, mergeEvents);
  const toFold = inOrder(merged).map((event, index) => placedAt(event, index + 1));
  return {
    tip: toFold.reduce((tip, event) => advance(tip, event, event.sightings), EMPTY_TIP),
    toFold,
    toStore: toFold.filter((event) => touched.has(event.key) || before.get(event.key)?.seq !== event.seq),
  };
}
