import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { toIso } from '@/lib/base/time';
import type { PlacedEvent } from '@/lib/events/event';
import { loadEventPage, loadEventsByKey, seqBefore } from '@/lib/events/store';
import { decodeCursor, encodeCursor, type Page, type PageQuery } from '@/lib/query/paging';
import { nameParam } from '@/lib/query/params';
import type { Content, WireEvent } from '@/lib/wire/event';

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

const cursorSchema = z.tuple([z.int32().min(0)]);
const LAST_SEQ = 2 ** 31 - 1;

function present({ event, content }: { event: PlacedEvent; content?: Content }): TranscriptEvent {
  const { key, seq, origin, meta, subagent, withheld, at, clock } = event;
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

/** Where the page ends, if that is what was asked for, and the place after which it begins. */
async function boundsOf(
  db: Db,
  sessionId: string,
  { cursor, before, around, tool, limit }: EventQuery,
): Promise<{ after: number; upTo?: number }> {
  const placeBefore = (upTo: number, count: number): Promise<number> => seqBefore(db, { sessionId, tool }, upTo, count);
  if (before !== undefined) {
    const upTo = before === 'end' ? undefined : decodeCursor(before, cursorSchema)?.[0];
    return { after: await placeBefore(upTo ?? LAST_SEQ, limit), upTo };
  }
  if (around === undefined) return { after: decodeCursor(cursor, cursorSchema)?.[0] ?? 0 };
  const [anchor] = (await loadEventsByKey(db, [{ sessionId, key: around }])).get(sessionId) ?? [];
  return { after: anchor ? await placeBefore(anchor.seq, Math.ceil(limit / 2)) : 0 };
}

export async function listEvents(db: Db, sessionId: string, query: EventQuery): Promise<EventPage> {
  // Read first: if the events then move, the reader's next request finds a newer revision.
  const [session] = await db.select({ revision: sessions.revision }).from(sessions).where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const { after, upTo = LAST_SEQ } = await boundsOf(db, sessionId, query);
  const rows = await loadEventPage(db, { sessionId, tool: query.tool }, after, query.limit + 1);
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
