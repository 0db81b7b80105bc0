import { and, eq, gt, notInArray } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { eventContents, events } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/http/errors';
import { decodeCursor, encodeCursor, type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import type { Content, WireEvent } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';
import { eventOf } from '../store/events';

export interface TranscriptEvent extends Pick<WireEvent, 'key' | 'origin' | 'meta' | 'subagent' | 'withheld'> {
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
}

/** These feed status and cost, and are nothing to read. */
const UNLISTED: Meta['kind'][] = ['progress', 'usage', 'saved_total'];

const cursorSchema = z.tuple([z.int32().min(0)]);

function present(row: { event: typeof events.$inferSelect; content: unknown }): TranscriptEvent {
  const { key, origin, meta, subagent, withheld, at, clock } = eventOf(row.event);
  const content = (row.content ?? undefined) as Content | undefined;
  return {
    key,
    at: new Date(at).toISOString(),
    timed: clock !== 'guess',
    origin,
    meta,
    subagent,
    content,
    withheld: content ? undefined : withheld,
  };
}

export async function listEvents(db: Db, sessionId: string, query: PageQuery): Promise<EventPage> {
  const [after] = decodeCursor(query.cursor, cursorSchema) ?? [0];
  // Read first: if the events then move, the reader's next request finds a newer revision.
  const [session] = await db.select({ revision: sessions.revision }).from(sessions).where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const rows = await db
    .select({ event: events, content: eventContents.content })
    .from(events)
    .leftJoin(eventContents, and(eq(eventContents.sessionId, events.sessionId), eq(eventContents.key, events.key)))
    .where(and(eq(events.sessionId, sessionId), gt(events.seq, after), notInArray(events.kind, UNLISTED)))
    .orderBy(events.seq)
    .limit(query.limit + 1);
  return {
    ...pageOf(rows, query.limit, present, (row) => [row.event.seq]),
    revision: session.revision,
    resumeCursor: encodeCursor([rows.slice(0, query.limit).at(-1)?.event.seq ?? after]),
  };
}
