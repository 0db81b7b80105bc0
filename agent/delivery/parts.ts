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
