// Events and their content are stored as rows while they arrive a few at a time, and otherwise in chunks. Each is in
// exactly one of the two. These tables have no foreign keys, because checking them would slow ingest.

import { sql } from 'drizzle-orm';
import { boolean, index, integer, json, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { bytes, instant, keyHashes } from '../columns';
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

/** A chunk holds the events from `firstSeq` to `lastSeq`. Once retention has dropped them, only their hashes are left. */
export const eventChunks = pgTable(
  'event_chunks',
  {
    sessionId: text('session_id').notNull(),
    firstSeq: integer('first_seq').notNull(),
    lastSeq: integer('last_seq').notNull(),
    hashes: keyHashes(),
    /** This has each event's key, kind and time, so that a whole session can be surveyed without its records. */
    outline: bytes('outline'),
    records: bytes('records'),
    /** These repeat the chunk's API retries, which are counted across sessions. */
    retries: json('retries').$type<JsonTypes['retries']>(),
    lastRetryAt: instant('last_retry_at'),
    /** These repeat the chunk's `init` events, which every later session of the project is compared with. */
    inits: json('inits').$type<JsonTypes['inits']>(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.lastSeq] }),
    index('event_chunks_with_retries').on(table.lastRetryAt).where(sql`${table.lastRetryAt} is not null`),
  ],
);

/** Holds late events of long sessions until their session is folded again. Their content is stored as usual. */
export const pendingEvents = pgTable(
  'pending_events',
  {
    sessionId: text('session_id').notNull(),
    /** This is the number of the session's pending events up to the end of this row, so it also orders the rows. */
    total: integer('total').notNull(),
    events: bytes('events').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.total] })],
);

/** This table and `content_chunks` hold the prompts, answers, commands and output. */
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

export const contentChunks = pgTable(
  'content_chunks',
  {
    sessionId: text('session_id').notNull(),
    id: uuid('id').notNull().defaultRandom(),
    /** This is when the newest of its content arrived. All of it arrived within the same hour. */
    storedAt: instant('stored_at').notNull(),
    hashes: keyHashes(),
    contents: bytes('contents').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.id] }), index('content_chunks_by_age').on(table.storedAt)],
);

/** Holds the short excerpts of content that session search looks in. */
export const searchTexts = pgTable(
  'search_texts',
  {
    sessionId: text('session_id').notNull(),
    hash: text('hash').notNull(),
    eventKey: text('event_key').notNull(),
    text: text('text').notNull(),
    /** These are further excerpts that share the row, compressed. It is null in a row that is still to be compacted. */
    others: bytes('others'),
    /** These are the words of each excerpt, with ` | ` between one excerpt's and the next one's. */
    words: text('words').notNull(),
    storedAt: instant('stored_at').notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.hash] }),
    index('search_texts_by_age').on(table.storedAt),
    index('search_texts_by_word').using('gin', sql`array_to_tsvector(string_to_array(${table.words}, ' '))`),
  ],
);
