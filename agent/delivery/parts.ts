// A part is the events of one source within a batch. These helpers measure, shrink and split parts.
import type { Part } from '@/lib/wire/batch';
import type { WireEvent } from '@/lib/wire/event';

export const countEvents = (parts: Part[]): number => parts.reduce((count, part) => count + part.events.length, 0);

export function withoutContent(event: WireEvent): WireEvent {
  return event.content ? { ...event, content: undefined, withheld: 'spool' } : event;
}

/** Estimates the event's size as JSON, without the cost of serialising all of it. */
export function estimateSize({ content }: WireEvent): number {
  const texts = [
    content?.text,
    content?.thinking,
    content?.inputs && JSON.stringify(content.inputs),
    ...(content?.outputs ?? []).map(({ text }) => text),
  ];
  return texts.reduce((size, text) => size + (text?.length ?? 0), 500);
}

/**
 * Returns only the results and exits. They hold a turn's outcome and whole cost, so they are the last events to be
 * dropped.
 */
export const outcomesOf = (events: WireEvent[]): WireEvent[] =>
  events.filter(({ meta }) => meta.kind === 'result' || meta.kind === 'exit').map(withoutContent);

export const partWithoutContent = (part: Part): Part => ({ ...part, events: part.events.map(withoutContent) });

/** Splits the parts into two halves to send in order. Returns undefined if there is only one event. */
export function halve(parts: Part[]): [Part[], Part[]] | undefined {
  const [only] = parts;
  if (parts.length > 1) return [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
  if (!only || only.events.length < 2) return undefined;
  const { source, events } = only;
  // The first half alone neither ends the source nor brings it up to date.
  const unfinished = { ...source, ended: false, currentAt: undefined };
  return [
    [{ source: unfinished, events: events.slice(0, events.length >> 1) }],
    [{ source, events: events.slice(events.length >> 1) }],
  ];
}
