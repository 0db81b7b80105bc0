import { bigint, boolean, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { bytes, instant, keyHashes } from '../columns';
import type { JsonTypes } from '../json';

/**
 * A call and its result can arrive in either order, so the columns of either may be null for a while. A time that is
 * only an estimate stays null.
 */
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
    produced: jsonb('produced').$type<JsonTypes['callOutput']>(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.id] })],
);

/**
 * Holds finished calls that produced nothing, in sessions that share no messages. The arrays have an item for each call,
 * so that SQL can count them by tool.
 */
export const toolCallChunks = pgTable(
  'tool_call_chunks',
  {
    sessionId: text('session_id').notNull(),
    id: uuid('id').notNull().defaultRandom(),
    /** These are the hashes of the calls' ids, and of the keys of the results that are errors. */
    hashes: keyHashes(),
    names: text('names').array().notNull(),
    startsMs: bigint('starts_ms', { mode: 'number' }).array().notNull(),
    endsMs: bigint('ends_ms', { mode: 'number' }).array().notNull(),
    errors: boolean('errors').array().notNull(),
    calls: bytes('calls').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.id] })],
);
