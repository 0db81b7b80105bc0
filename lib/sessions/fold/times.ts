import type { SessionEvent } from '@/lib/events/event';

interface Span {
  startedAt: number;
  lastEventAt: number;
}

export interface Times {
  known?: Span;
  /** The span of events that have no timestamp and take their file's time, which can be days off for a copied file. */
  guessed?: Span;
  /** The sum of the durations that the results report. */
  reportedMs: number;
}

const widened = (span: Span | undefined, at: number): Span => ({
  startedAt: Math.min(span?.startedAt ?? at, at),
  lastEventAt: Math.max(span?.lastEventAt ?? at, at),
});

export function foldTimes(before: Times | undefined, { at, clock, meta }: SessionEvent): Times {
  const reportedMs = (before?.reportedMs ?? 0) + (meta.kind === 'result' ? (meta.durationMs ?? 0) : 0);
  const { known, guessed } = before ?? {};
  return clock === 'guess'
    ? { known, guessed: widened(guessed, at), reportedMs }
    : { known: widened(known, at), guessed, reportedMs };
}

/**
 * Guessed times are used only if no time is known. If there are any, the span is at least as long as the reported
 * durations.
 */
export function spanOf({ known, guessed, reportedMs }: Times): Span | undefined {
  const span = known ?? guessed;
  if (!span || !guessed) return span;
  return { ...span, startedAt: Math.max(0, Math.min(span.startedAt, span.lastEventAt - reportedMs)) };
}
