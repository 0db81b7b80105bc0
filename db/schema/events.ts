// These tables take a row or more for each event, and have no foreign keys because checking them would slow ingest.
import { sql } from 'drizzle-orm';
import { bigint, boolean, index, integer, json, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

export const events = pgTable(
  'events',
  {
    sessionId: text('session_id').notNull(),
    key: text('key').notNull(),
    /** Its place in the session, from 1. */
    seq: integer('seq').notNull(),
    kind: text('kind').notNull(),
    at: instant('at').notNull(),
    /** A failed turn or request, and an event that begins or ends a wait. They spare a search the parsing of records. */
    isError: boolean('is_error').notNull(),
    pauses: boolean('pauses').notNull(),
    /** All copies merged, with the source and position of each. */
    record: json('record').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.key] }),
    index('events_in_order').on(table.sessionId, table.seq),
    index('events_that_are_retries').on(table.at).where(sql`${table.kind} = 'retry'`),
  ],
);

/** The only place where prompts, answers, commands and output are kept, apart from rejected events and the search's excerpts. */
export const eventContents = pgTable(
  'event_contents',
  {
    sessionId: text('session_id').notNull(),
    key: text('key').notNull(),
    content: json('content').notNull(),
    storedAt: instant('stored_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.key] }), index('event_contents_by_age').on(table.storedAt)],
);

/** A call and its result can arrive in either order, so each side's columns may be null for a while. A time that is only a guess stays null. */
export const toolCalls = pgTable(
  'tool_calls',
  {
    sessionId: text('session_id').notNull(),
    id: text('id').notNull(),
    name: text('name'),
    messageId: text('message_id'),
    callKey: text('call_key'),
    resultKey: text('result_key'),
    startedAt: instant('started_at'),
    endedAt: instant('ended_at'),
    isError: boolean('is_error').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.id] })],
);

/** Short excerpts of content, by which sessions are found. */
export const searchTexts = pgTable(
  'search_texts',
  {
    sessionId: text('session_id').notNull(),
    hash: text('hash').notNull(),
    eventKey: text('event_key').notNull(),
    text: text('text').notNull(),
    words: text('words').notNull(),
    storedAt: instant('stored_at').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.hash] }),
    index('search_texts_by_age').on(table.storedAt),
    index('search_texts_by_word').using('gin', sql`array_to_tsvector(string_to_array(${table.words}, ' '))`),
  ],
);

export const rejectedEvents = pgTable(
  'rejected_events',
  {
    sourceId: text('source_id').notNull(),
    hash: text('hash').notNull(),
    /** The session that it names, so that a purge finds it. */
    sessionId: text('session_id'),
    position: bigint('position', { mode: 'number' }).notNull(),
    reason: text('reason').notNull(),
    payload: text('payload').notNull(),
    at: instant('at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sourceId, table.hash] })],
);
