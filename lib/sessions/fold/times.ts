import type { SessionEvent } from '@/lib/events/event';

interface Span {
  startedAt: number;
  lastEventAt: number;
}

export interface Times {
  known?: Span;
  /** Of events in old files that have no stamp. A copied file's time can be days off. */
  guessed?: Span;
  /** What the results say that their turns took. */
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

/** Guesses count only where nothing is known. Where there are any, the session lasted at least as long as its turns. */
export function spanOf({ known, guessed, reportedMs }: Times): Span | undefined {
  const span = known ?? guessed;
  if (!span || !guessed) return span;
  return { ...span, startedAt: Math.max(0, Math.min(span.startedAt, span.lastEventAt - reportedMs)) };
}
