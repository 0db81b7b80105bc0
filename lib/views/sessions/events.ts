import { and, desc, eq, gt, lte, notInArray, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { eventContents, events, toolCalls } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { toIso } from '@/lib/base/time';
import { eventOf } from '@/lib/events/store/events';
import { decodeCursor, encodeCursor, type Page, type PageQuery } from '@/lib/query/paging';
import { nameParam } from '@/lib/query/params';
import type { Content, WireEvent } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';

export interface TranscriptEvent extends Pick<WireEvent, 'key' | 'origin' | 'meta' | 'subagent' | 'withheld'> {
  /** Its place in the session. It holds only for one revision. */
  seq: number;
  at: string;
  /** False where an old log has no stamp for it, so that no duration can be taken from it. */
  timed: boolean;
  content?: Content;
}

export interface EventPage extends Page<TranscriptEvent> {
  /** Pages of different revisions do not fit together: start again. */
  revision: number;
  /** Leads to whatever comes after this page, now or later. */
  resumeCursor: string;
  /** As `before`, it leads to the page before this. Null at the start. */
  previousCursor: string | null;
}

export const eventQuerySchema = z.object({
  /** A cursor, or `end`. */
  before: z.string().optional(),
  /** An event's key. If there is no such event, the page is the first. */
  around: nameParam.optional(),
  /** Keeps only this tool's calls and results. */
  tool: nameParam.optional(),
});

type EventQuery = z.output<typeof eventQuerySchema> & PageQuery;

/** These feed status and cost, and are nothing to read. */
const UNLISTED: Meta['kind'][] = ['progress', 'usage', 'saved_total'];

const cursorSchema = z.tuple([z.int32().min(0)]);
const LAST_SEQ = 2 ** 31 - 1;

export const WITH_ITS_CONTENT = and(eq(eventContents.sessionId, events.sessionId), eq(eventContents.key, events.key));

function present(row: { event: typeof events.$inferSelect; content: unknown }): TranscriptEvent {
  const { key, seq, origin, meta, subagent, withheld, at, clock } = eventOf(row.event);
  const content = (row.content ?? undefined) as Content | undefined;
  return {
    key,
    seq,
    at: toIso(at),
    timed: clock !== 'guess',
    origin,
    meta,
    subagent,
    content,
    withheld: content ? undefined : withheld,
  };
}

function listedIn(sessionId: string, tool: string | undefined): SQL | undefined {
  const ofTool = sql`${events.key} in (select unnest(array[${toolCalls.callKey}, ${toolCalls.resultKey}]) from ${toolCalls}
    where ${toolCalls.sessionId} = ${sessionId} and ${toolCalls.name} = ${tool})`;
  return and(
    eq(events.sessionId, sessionId),
    notInArray(events.kind, UNLISTED),
    tool === undefined ? undefined : ofTool,
  );
}

/** Where the page ends, if that is what was asked for, and the place after which it begins. */
async function boundsOf(
  db: Db,
  sessionId: string,
  { cursor, before, around, tool, limit }: EventQuery,
): Promise<{ after: number; upTo?: number }> {
  const placeBefore = async (upTo: number, count: number): Promise<number> => {
    const [row] = await db
      .select({ seq: events.seq })
      .from(events)
      .where(and(listedIn(sessionId, tool), lte(events.seq, upTo)))
      .orderBy(desc(events.seq))
      .offset(count)
      .limit(1);
    return row?.seq ?? 0;
  };
  if (before !== undefined) {
    const upTo = before === 'end' ? undefined : decodeCursor(before, cursorSchema)?.[0];
    return { after: await placeBefore(upTo ?? LAST_SEQ, limit), upTo };
  }
  if (around === undefined) return { after: decodeCursor(cursor, cursorSchema)?.[0] ?? 0 };
  const [anchor] = await db
    .select({ seq: events.seq })
    .from(events)
    .where(and(eq(events.sessionId, sessionId), eq(events.key, around)));
  return { after: anchor ? await placeBefore(anchor.seq, Math.ceil(limit / 2)) : 0 };
}

export async function listEvents(db: Db, sessionId: string, query: EventQuery): Promise<EventPage> {
  // Read first: if the events then move, the reader's next request finds a newer revision.
  const [session] = await db.select({ revision: sessions.revision }).from(sessions).where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const { after, upTo = LAST_SEQ } = await boundsOf(db, sessionId, query);
  const rows = await db
    .select({ event: events, content: eventContents.content })
    .from(events)
    .leftJoin(eventContents, WITH_ITS_CONTENT)
    .where(and(listedIn(sessionId, query.tool), gt(events.seq, after)))
    .orderBy(events.seq)
    .limit(query.limit + 1);
  const items = rows
    .slice(0, query.limit)
    .filter(({ event }) => event.seq <= upTo)
    .map(present);
  const resumeCursor = encodeCursor([items.at(-1)?.seq ?? after]);
  return {
    items,
    nextCursor: rows.length > items.length ? resumeCursor : null,
    resumeCursor,
    previousCursor: after > 0 ? encodeCursor([after]) : null,
    revision: session.revision,
  };
}
