import { and, eq, isNotNull, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { events, toolCalls } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { FOR_A_PROMPT, type Span, type Timeline, timelineOf } from './spans';

interface Pause extends Record<string, unknown> {
  key: string;
  kind: string;
  before: string | null;
  at: number;
  previousAt: number | null;
  nextAt: number | null;
  delayMs: number | null;
}

const milliseconds = (time: SQL): SQL => sql`(extract(epoch from ${time}) * 1000)::float8`;

/** The events that end or begin a wait, each with its neighbours' times. Only their records are parsed. */
function loadPauses(db: Db, sessionId: string): Promise<Pause[]> {
  return db.execute<Pause>(sql`
    select near.key, near.kind, before, ${milliseconds(sql`near.at`)} as at, ${milliseconds(sql`previous_at`)} as "previousAt",
      ${milliseconds(sql`next_at`)} as "nextAt", (record -> 'meta' ->> 'delayMs')::float8 as "delayMs"
    from (
      select key, kind, at, pauses, lag(kind) over in_order as before, lag(at) over in_order as previous_at, lead(at) over in_order as next_at
      from ${events} where session_id = ${sessionId} and kind not in ('saved_total', 'title', 'unknown', 'hook', 'control')
      window in_order as (order by seq)
    ) as near join ${events} on ${events.sessionId} = ${sessionId} and ${events.key} = near.key
    where near.pauses`);
}

function spanOf({ key, kind, before, at, previousAt, nextAt, delayMs }: Pause, end: number): Span {
  const waiting = { kind: 'waiting', eventKey: key } as const;
  if (kind === 'retry')
    return { ...waiting, label: 'Before a retry', from: at, to: Math.min(at + (delayMs ?? 0), nextAt ?? end) };
  if (kind === 'rate_limit') return { ...waiting, label: 'For a usage limit', from: at, to: nextAt ?? end };
  return { ...waiting, label: before === 'launch' ? 'Starting' : FOR_A_PROMPT, from: previousAt ?? at, to: at };
}

export async function loadTimeline(db: Db, sessionId: string, now: number): Promise<Timeline & { tools: string[] }> {
  const [session] = await db
    .select({ from: sessions.startedAt, lastAt: sessions.lastEventAt, live: sessions.live, status: sessions.status })
    .from(sessions)
    .where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const end = session.live && session.status !== 'idle' ? Math.max(now, session.lastAt) : session.lastAt;
  const calls = await db
    .select({
      label: sql<string>`${toolCalls.name}`,
      from: toolCalls.startedAt,
      to: toolCalls.endedAt,
      eventKey: toolCalls.callKey,
    })
    .from(toolCalls)
    .where(and(eq(toolCalls.sessionId, sessionId), isNotNull(toolCalls.name)));
  const waits = (await loadPauses(db, sessionId)).map((pause) => spanOf(pause, end));
  // A call that never had a result lasted until its turn did.
  const turnEndAfter = (from: number): number =>
    waits.find((wait) => wait.label === FOR_A_PROMPT && wait.from >= from)?.from ?? end;
  const tools = calls.flatMap(({ from, to, ...call }): Span[] =>
    from === null ? [] : [{ ...call, kind: 'tool', from, to: to ?? turnEndAfter(from) }],
  );
  return {
    ...timelineOf([...tools, ...waits], session.from, end),
    tools: [...new Set(calls.map(({ label }) => label))].sort(),
  };
}
