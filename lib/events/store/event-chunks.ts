import { and, eq, gte, isNotNull, lt, lte, type SQL } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import { CHUNK_ITEMS, hashOf, pack, unpack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { eventChunks } from '@/db/schema/events';
import type { AllKeys } from '@/lib/base/all-keys';
import { chunksOf } from '@/lib/base/collections';
import type { MetaOf } from '@/lib/wire/meta';
import type { PlacedEvent, SessionEvent } from '../event';
import type { SeqSpan, SessionsEvent } from './event-rows';
import { type OutlineEntry, pauses } from './outline';

interface Retry {
  at: number;
  httpStatus?: number;
  format: string;
}

declare module '@/db/json' {
  interface JsonTypes {
    retries: Retry[];
    inits: { key: string; meta: MetaOf<'init'> }[];
  }
}

type Entry = Omit<OutlineEntry, 'seq'>;
type EventRecord = Omit<SessionEvent, 'key' | 'at'>;

/** One statement writes at most about this many events, so that packing a long session does not hold up other requests. */
const EVENTS_AT_ONCE = 2048;

export const chunksTouching = ({ sessionId, first, last }: SeqSpan): SQL | undefined =>
  and(
    eq(eventChunks.sessionId, sessionId),
    gte(eventChunks.lastSeq, first),
    lte(eventChunks.firstSeq, last),
    // This follows from the line above, and lets the index end the scan.
    lt(eventChunks.lastSeq, last + CHUNK_ITEMS),
  );

function entryOf({ event, isError }: SessionsEvent): Entry {
  const { key, at, meta } = event;
  const delayMs = meta.kind === 'retry' ? meta.delayMs : undefined;
  return { key, kind: meta.kind, at, isError: isError || undefined, pauses: pauses(event) || undefined, delayMs };
}

function recordOf({ event }: SessionsEvent): AllKeys<EventRecord> {
  const { origin, clock, meta, subagent, context, withheld, seenAt, positions, history } = event;
  return { origin, clock, meta, subagent, context, withheld, seenAt, positions, history };
}

async function rowOf(chunk: SessionsEvent[]): Promise<typeof eventChunks.$inferSelect> {
  const { sessionId, event: first } = chunk[0] as SessionsEvent;
  const retries = chunk.flatMap(({ event: { meta, at, origin } }) =>
    meta.kind === 'retry' ? { at, httpStatus: meta.httpStatus, format: origin } : [],
  );
  const inits = chunk.flatMap(({ event: { key, meta } }) => (meta.kind === 'init' ? { key, meta } : []));
  const [outline, records] = await Promise.all([pack(chunk.map(entryOf)), pack(chunk.map(recordOf))]);
  return {
    sessionId,
    firstSeq: first.seq,
    lastSeq: first.seq + chunk.length - 1,
    hashes: chunk.map(({ event }) => hashOf(event.key)),
    outline,
    records,
    retries: retries.length > 0 ? retries : null,
    lastRetryAt: retries.length > 0 ? Math.max(...retries.map(({ at }) => at)) : null,
    inits: inits.length > 0 ? inits : null,
  };
}

/** Each series must be events of one session with consecutive sequence numbers. */
export async function insertEventChunks(tx: Db, allSeries: SessionsEvent[][]): Promise<void> {
  const chunks = allSeries.flatMap((series) => chunksOf(series, CHUNK_ITEMS));
  const longest = Math.max(1, ...chunks.map(({ length }) => length));
  for (const some of chunksOf(chunks, Math.ceil(EVENTS_AT_ONCE / longest)))
    await insertRows(tx, eventChunks, await Promise.all(some.map(rowOf)));
}

const { sessionId, firstSeq, outline, records } = eventChunks;
const PACKED = { sessionId, firstSeq, outline, records };
const isKept = isNotNull(records);

type Packed = Pick<typeof eventChunks.$inferSelect, keyof typeof PACKED>;

async function eventsIn({ sessionId, firstSeq, outline, records }: Packed): Promise<SessionsEvent[]> {
  const [entries, rest] = await Promise.all([
    unpack<Entry[]>(outline as Buffer),
    unpack<EventRecord[]>(records as Buffer),
  ]);
  return entries.map(({ key, at, isError = false }, index) => {
    const event: PlacedEvent = Object.assign(rest[index] as EventRecord, { key, at, seq: firstSeq + index });
    return { sessionId, event, isError };
  });
}

/** Returns the events of each chunk that matches. */
export async function loadEventChunks(db: Db, where: SQL | undefined): Promise<SessionsEvent[][]> {
  return Promise.all((await db.select(PACKED).from(eventChunks).where(and(where, isKept))).map(eventsIn));
}

/** Deletes the chunks that match, and returns the events of each. */
export async function takeEventChunks(tx: Db, where: SQL | undefined): Promise<SessionsEvent[][]> {
  return Promise.all((await tx.delete(eventChunks).where(and(where, isKept)).returning(PACKED)).map(eventsIn));
}

export async function loadChunkOutline(db: Db, span: SeqSpan): Promise<OutlineEntry[]> {
  const rows = await db
    .select({ firstSeq, outline })
    .from(eventChunks)
    .where(and(chunksTouching(span), isKept));
  const entriesOf = async (row: (typeof rows)[number]): Promise<OutlineEntry[]> =>
    (await unpack<Entry[]>(row.outline as Buffer)).map((entry, index) =>
      Object.assign(entry, { seq: row.firstSeq + index }),
    );
  return (await Promise.all(rows.map(entriesOf))).flat();
}
