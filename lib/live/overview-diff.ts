// A diff is an overview in which each unchanged session is replaced by its id. Pages use this file too.
import type { Overview, OverviewOf } from '@/lib/views/sessions/overview';
import type { SessionSummary } from '@/lib/views/sessions/summary';

export type OverviewDiff = OverviewOf<SessionSummary | string>;

export function mapSessions<From, To>(
  { attention, live, finished, ...rest }: OverviewOf<From>,
  map: (session: From) => To,
): OverviewOf<To> {
  return {
    attention: { ...attention, items: attention.items.map(map) },
    live: { total: live.total, items: live.items.map(map) },
    finished: finished.map(map),
    ...rest,
  };
}

export function sessionsById(overview: Overview | undefined): Map<string, SessionSummary> {
  const all = overview ? [...overview.attention.items, ...overview.live.items, ...overview.finished] : [];
  return new Map(all.map((session) => [session.id, session]));
}

export function diffOverviews(before: Overview | undefined, now: Overview): OverviewDiff {
  const known = sessionsById(before);
  return mapSessions(now, (session) =>
    JSON.stringify(known.get(session.id)) === JSON.stringify(session) ? session.id : session,
  );
}

export function applyOverviewDiff(before: Overview | undefined, diff: OverviewDiff): Overview {
  const known = sessionsById(before);
  return mapSessions(diff, (session) =>
    typeof session === 'string' ? (known.get(session) as SessionSummary) : session,
  );
}
