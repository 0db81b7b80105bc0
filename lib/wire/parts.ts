import type { Part, SourceReport } from './batch';

/** Describes a source for a part that more events follow, which neither ends the source nor brings it up to date. */
export const unfinished = (source: SourceReport): SourceReport => ({ ...source, ended: false, currentAt: undefined });

/** Splits the parts into two halves to send in order. Returns undefined if there is only one event. */
export function halve(parts: Part[]): [Part[], Part[]] | undefined {
  const [only] = parts;
  if (parts.length > 1) return [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
  if (!only || only.events.length < 2) return undefined;
  const { source, events } = only;
  return [
    [{ source: unfinished(source), events: events.slice(0, events.length >> 1) }],
    [{ source, events: events.slice(events.length >> 1) }],
  ];
}
