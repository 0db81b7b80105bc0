import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { toIso } from '@/lib/base/time';
import type { PlacedEvent } from '@/lib/events/event';
import { loadEventPage, loadEventsByKey, seqBefore } from '@/lib/events/store';
import { pageSchema } from '@/lib/query/page-schema';
import { decodeCursor, encodeCursor, type PageQuery } from '@/lib/query/paging';
import { nameParam } from '@/lib/query/params';
import type { Content } from '@/lib/wire/event';
import { eventSchema } from '@/lib/wire/event';

const transcriptEventSchema = eventSchema
  .pick({ key: true, origin: true, meta: true, subagent: true, content: true, withheld: true })
  .extend({
    seq: z.int().describe('The position of the event in the session. It is valid for one `revision` only.'),
    at: z.iso.datetime(),
    timed: z.boolean().describe('False if an old log has no time for the event, so that `at` is a guess.'),
  });

export type TranscriptEvent = z.infer<typeof transcriptEventSchema>;

export const eventPageSchema = pageSchema(transcriptEventSchema).extend({
  revision: z.int().describe('If this changes between two pages, events have moved. Read from the start again.'),
  resumeCursor: z.string().describe('Pass it as `cursor` to get the events after this page, now or later.'),
  previousCursor: z.string().nullable().describe('Pass it as `before` to get the page before. Null at the start.'),
});

export type EventPage = z.infer<typeof eventPageSchema>;

export const eventQuerySchema = z.object({
  before: z.string().optional().describe('Gives the page before this cursor. `end` gives the last page.'),
  around: nameParam.optional().describe('Gives the page around the event with this key, or else the first page.'),
  tool: nameParam.optional().describe('Keeps only the calls and results of this tool.'),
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

/** Returns the `seq` after which the page begins and, for `before`, the `seq` at which it ends. */
async function boundsOf(
  db: Db,
  sessionId: string,
  { cursor, before, around, tool, limit }: EventQuery,
): Promise<{ after: number; upTo?: number }> {
  const findSeqBefore = (upTo: number, count: number): Promise<number> =>
    seqBefore(db, { sessionId, tool }, upTo, count);
  if (before !== undefined) {
    const upTo = before === 'end' ? undefined : decodeCursor(before, cursorSchema)?.[0];
    return { after: await findSeqBefore(upTo ?? LAST_SEQ, limit), upTo };
  }
  if (around === undefined) return { after: decodeCursor(cursor, cursorSchema)?.[0] ?? 0 };
  const [anchor] = (await loadEventsByKey(db, [{ sessionId, key: around }])).get(sessionId) ?? [];
  return { after: anchor ? await findSeqBefore(anchor.seq, Math.ceil(limit / 2)) : 0 };
}

export async function listEvents(db: Db, sessionId: string, query: EventQuery): Promise<EventPage> {
  // The revision is read first, so that the caller's next request sees a newer one if the events move meanwhile.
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
