import { and, eq, gte, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { contentChunks, eventChunks, eventContents, events, pendingEvents, searchTexts } from '@/db/schema/events';
import { pipelined } from '@/db/transaction';
import { chunksOf } from '@/lib/base/collections';
import { insertEventChunks, takeEventChunks } from './event-chunks';
import { type SessionsEvent, storeEventRows } from './event-rows';

/** What one batch changes in one session's stored events. */
export interface TimelineWrite {
  sessionId: string;
  /** The sequence number of the last event that is stored now. */
  lastSeq: number;
  /** Events that keep their place and have changed. */
  updated: SessionsEvent[];
  /** The whole timeline from some event on. It replaces what is stored from there. */
  tail: SessionsEvent[];
  /** The tail is to be written in chunks, and not as rows. */
  packs: boolean;
}

const UPDATES_AT_ONCE = 2048;

async function updateEvents(tx: Db, sessionId: string, updated: SessionsEvent[]): Promise<void> {
  const seqs = sql`${sql.param(updated.map(({ event }) => event.seq))}::int[]`;
  const holdsOne = sql`exists (select from unnest(${seqs}) as seq where seq between first_seq and last_seq)`;
  const from = Math.min(...updated.map(({ event }) => event.seq));
  const chunks = await takeEventChunks(
    tx,
    and(eq(eventChunks.sessionId, sessionId), gte(eventChunks.lastSeq, from), holdsOne),
  );
  const bySeq = new Map(updated.map((stored) => [stored.event.seq, stored]));
  const rewritten = chunks.map((chunk) => chunk.map((stored) => bySeq.get(stored.event.seq) ?? stored));
  for (const { event } of chunks.flat()) bySeq.delete(event.seq);
  await pipelined(insertEventChunks(tx, rewritten), storeEventRows(tx, [...bySeq.values()], { areNew: false }));
}

/** Deletes the events from this sequence number on. */
async function truncate(tx: Db, sessionId: string, from: number): Promise<void> {
  const isOwn = eq(eventChunks.sessionId, sessionId);
  await pipelined(
    tx.delete(events).where(and(eq(events.sessionId, sessionId), gte(events.seq, from))),
    tx.delete(eventChunks).where(and(isOwn, gte(eventChunks.lastSeq, from), gte(eventChunks.firstSeq, from))),
  );
  const cut = await takeEventChunks(tx, and(isOwn, gte(eventChunks.lastSeq, from)));
  await insertEventChunks(
    tx,
    cut.map((chunk) => chunk.filter(({ event }) => event.seq < from)),
  );
}

export async function storeEvents(tx: Db, writes: TimelineWrite[]): Promise<void> {
  for (const { sessionId, lastSeq, updated, tail } of writes) {
    const from = tail[0]?.event.seq;
    if (from !== undefined && from <= lastSeq) await truncate(tx, sessionId, from);
    for (const some of chunksOf(updated, UPDATES_AT_ONCE)) await updateEvents(tx, sessionId, some);
  }
  await pipelined(
    storeEventRows(
      tx,
      writes.flatMap(({ packs, tail }) => (packs ? [] : tail)),
      { areNew: true },
    ),
    insertEventChunks(
      tx,
      writes.flatMap(({ packs, tail }) => (packs ? [tail] : [])),
    ),
  );
}

/** Deletes the events of these sessions, with their content. */
export async function deleteEvents(tx: Db, sessionIds: string[]): Promise<void> {
  const tables = [events, eventChunks, pendingEvents, eventContents, contentChunks, searchTexts];
  await pipelined(...tables.map((table) => tx.delete(table).where(isAnyOf(table.sessionId, sessionIds))));
}
