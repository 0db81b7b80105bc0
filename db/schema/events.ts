// These tables take a row or more for each event, and have no foreign keys because checking them would slow ingest.

import { sql } from 'drizzle-orm';
import { boolean, index, integer, json, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import type { JsonTypes } from '../json';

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
    record: json('record').$type<JsonTypes['eventRecord']>().notNull(),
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
    content: json('content').$type<JsonTypes['content']>().notNull(),
    storedAt: instant('stored_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.key] }), index('event_contents_by_age').on(table.storedAt)],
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
