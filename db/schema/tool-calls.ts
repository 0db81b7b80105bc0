import { boolean, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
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
