// These tables get a row or more for each event. They have no foreign keys, because checking them would slow ingest.

import { sql } from 'drizzle-orm';
import { boolean, index, integer, json, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import type { JsonTypes } from '../json';

export const events = pgTable(
  'events',
  {
    sessionId: text('session_id').notNull(),
    key: text('key').notNull(),
    /** This is the event's position in its session, counted from 1. */
    seq: integer('seq').notNull(),
    kind: text('kind').notNull(),
    at: instant('at').notNull(),
    /**
     * `isError` marks a failed turn or request, and `pauses` an event that begins or ends a wait. They let a query find
     * those events without parsing `record`.
     */
    isError: boolean('is_error').notNull(),
    pauses: boolean('pauses').notNull(),
    /** This is the event merged from every source that sent it, with its position in each. */
    record: json('record').$type<JsonTypes['eventRecord']>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.key] }),
    index('events_in_order').on(table.sessionId, table.seq),
    index('events_that_are_retries').on(table.at).where(sql`${table.kind} = 'retry'`),
  ],
);

/**
 * This is the only table that holds prompts, answers, commands and output, apart from rejected events and search
 * excerpts.
 */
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

/** Holds the short excerpts of content that session search looks in. */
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
