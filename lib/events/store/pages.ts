// Reads one session's events in order, for the transcript and the timeline.
import { and, desc, eq, gt, lte, notInArray, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { eventContents, events } from '@/db/schema/events';
import { toolCalls } from '@/db/schema/tool-calls';
import type { Content } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';
import type { PlacedEvent } from '../event';
import { eventOf } from './events';

interface EventFilter {
  sessionId: string;
  /** Keeps only this tool's calls and results. */
  tool?: string;
}

/** These kinds feed status and cost, and hold nothing to read. */
const UNLISTED: Meta['kind'][] = ['progress', 'usage', 'saved_total', 'process_end'];

export const JOIN_CONTENT = and(eq(eventContents.sessionId, events.sessionId), eq(eventContents.key, events.key));

function listedIn({ sessionId, tool }: EventFilter): SQL | undefined {
  const ofTool = sql`${events.key} in (select unnest(array[${toolCalls.callKey}, ${toolCalls.resultKey}]) from ${toolCalls}
    where ${toolCalls.sessionId} = ${sessionId} and ${toolCalls.name} = ${tool})`;
  return and(
    eq(events.sessionId, sessionId),
    notInArray(events.kind, UNLISTED),
    tool === undefined ? undefined : ofTool,
  );
}

/** Loads up to `limit` listed events that follow the sequence number `after`, each with its content. */
export async function loadEventPage(
  db: Db,
  filter: EventFilter,
  after: number,
  limit: number,
): Promise<{ event: PlacedEvent; content?: Content }[]> {
  const rows = await db
    .select({ event: events, content: eventContents.content })
    .from(events)
    .leftJoin(eventContents, JOIN_CONTENT)
    .where(and(listedIn(filter), gt(events.seq, after)))
    .orderBy(events.seq)
    .limit(limit);
  return rows.map(({ event, content }) => ({ event: eventOf(event), content: content ?? undefined }));
}

/** Returns the sequence number that lies `count` listed events before `upTo`, or 0 if there are too few. */
export async function seqBefore(db: Db, filter: EventFilter, upTo: number, count: number): Promise<number> {
  const [row] = await db
    .select({ seq: events.seq })
    .from(events)
    .where(and(listedIn(filter), lte(events.seq, upTo)))
    .orderBy(desc(events.seq))
    .offset(count)
    .limit(1);
  return row?.seq ?? 0;
}

export interface Pause extends Record<string, unknown> {
  key: string;
  kind: string;
  before: string | null;
  at: number;
  previousAt: number | null;
  nextAt: number | null;
  delayMs: number | null;
}

const milliseconds = (time: SQL): SQL => sql`(extract(epoch from ${time}) * 1000)::float8`;

/** Loads the events that begin or end a wait, each with the times of its neighbours. */
export function loadPauses(db: Db, sessionId: string): Promise<Pause[]> {
  return db.execute<Pause>(sql`
    select near.key, near.kind, before, ${milliseconds(sql`near.at`)} as at, ${milliseconds(sql`previous_at`)} as "previousAt",
      ${milliseconds(sql`next_at`)} as "nextAt", (record -> 'meta' ->> 'delayMs')::float8 as "delayMs"
    from (
      select key, kind, at, pauses, lag(kind) over in_order as before, lag(at) over in_order as previous_at, lead(at) over in_order as next_at
      from ${events} where session_id = ${sessionId} and kind not in ('saved_total', 'title', 'unknown', 'hook', 'control', 'wait', 'wait_end', 'process_end')
      window in_order as (order by seq)
    ) as near join ${events} on ${events.sessionId} = ${sessionId} and ${events.key} = near.key
    where near.pauses`);
}
