import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { waits } from '@/db/schema/waits';
import { distinctValues } from '@/lib/base/collections';
import { notFound } from '@/lib/base/errors';
import { loadPauses, loadToolCalls, type Pause } from '@/lib/events/store';
import { BETWEEN_TURNS, type Span, timelineOf, timelineSchema } from './spans';

export const sessionTimelineSchema = timelineSchema.extend({
  tools: z.array(z.string()).describe('The names of the tools that the session called.'),
});

export type SessionTimeline = z.infer<typeof sessionTimelineSchema>;

function spanOf({ key, kind, at, previous, nextAt, delayMs }: Pause, end: number): Span {
  const waiting = { kind: 'waiting', eventKey: key } as const;
  if (kind === 'retry')
    return { ...waiting, label: 'Before a retry', from: at, to: Math.min(at + (delayMs ?? 0), nextAt ?? end) };
  if (kind === 'rate_limit') return { ...waiting, label: 'For a usage limit', from: at, to: nextAt ?? end };
  return {
    ...waiting,
    label: previous?.kind === 'launch' ? 'Starting' : BETWEEN_TURNS,
    from: previous?.at ?? at,
    to: at,
  };
}

async function loadWaitsForPeople(
  db: Db,
  sessionId: string,
  openSince: number | undefined,
  end: number,
): Promise<Span[]> {
  const ended = await db
    .select({ from: waits.startedAt, to: waits.endedAt })
    .from(waits)
    .where(eq(waits.sessionId, sessionId))
    .orderBy(waits.startedAt);
  const all = openSince === undefined ? ended : [...ended, { from: openSince, to: end }];
  return all.map((span) => ({ ...span, kind: 'waiting', label: 'For a person', eventKey: null }));
}

/** A call is open while it waits for its permission, but that time is not the tool's. `gaps` must be in order. */
function without(span: Span, gaps: Span[]): Span[] {
  const inside = gaps.filter(({ from, to }) => from < span.to && to > span.from);
  return [span.from, ...inside.map(({ to }) => to)]
    .map((from, index) => ({ ...span, from, to: inside[index]?.from ?? span.to }))
    .filter(({ from, to }) => to > from);
}

export async function loadTimeline(db: Db, sessionId: string, now: number): Promise<SessionTimeline> {
  const [session] = await db
    .select({
      from: sessions.startedAt,
      lastAt: sessions.lastEventAt,
      live: sessions.live,
      status: sessions.status,
      openWaits: sessions.openWaits,
    })
    .from(sessions)
    .where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const end = session.live && session.status !== 'idle' ? Math.max(now, session.lastAt) : session.lastAt;
  const calls = (await loadToolCalls(db, sessionId)).flatMap(({ name, startedAt, endedAt, callKey }) =>
    name === null ? [] : { label: name, from: startedAt, to: endedAt, eventKey: callKey },
  );
  const pauses = (await loadPauses(db, sessionId)).map((pause) => spanOf(pause, end));
  // A call that never had a result is taken to last until the end of its turn.
  const turnEndAfter = (from: number): number =>
    pauses.find((pause) => pause.label === BETWEEN_TURNS && pause.from >= from)?.from ?? end;
  const tools = calls.flatMap(({ from, to, ...call }): Span[] =>
    from === null ? [] : [{ ...call, kind: 'tool', from, to: to ?? turnEndAfter(from) }],
  );
  const forPeople = await loadWaitsForPeople(db, sessionId, session.openWaits?.[0]?.since, end);
  return {
    ...timelineOf([...tools.flatMap((tool) => without(tool, forPeople)), ...forPeople, ...pauses], session.from, end),
    tools: distinctValues(calls.map(({ label }) => label)).sort(),
  };
}
