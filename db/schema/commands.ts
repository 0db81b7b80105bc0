import { sql } from 'drizzle-orm';
import { bigint, index, jsonb, pgTable, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import { sources } from './hosts';

/**
 * Holds the commands that people sent to runs. A command belongs to the source, because a run can continue in another
 * session.
 */
export const commands = pgTable(
  'commands',
  {
    id: text('id').primaryKey(),
    sourceId: text('source_id')
      .notNull()
      .references(() => sources.id),
    type: text('type').notNull(),
    /** `lib/control/texts.ts` says how long the text and the answers are kept. */
    text: text('text'),
    answers: jsonb('answers').$type<string[]>(),
    /** This is the session that it was sent from. It is null for a stop of an execution, and in some older rows. */
    sessionId: text('session_id'),
    requestId: text('request_id'),
    sentBy: text('sent_by').notNull(),
    savedTokens: bigint('saved_tokens', { mode: 'number' }),
    createdAt: instant('created_at').notNull(),
    deliveredAt: instant('delivered_at'),
    outcome: text('outcome'),
  },
  (table) => [
    index('commands_by_source').on(table.sourceId, table.createdAt),
    uniqueIndex('commands_by_request').on(table.sessionId, table.requestId).where(sql`${table.sessionId} is not null`),
  ],
);
