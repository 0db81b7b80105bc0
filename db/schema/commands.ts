import { bigint, index, pgTable, text } from 'drizzle-orm/pg-core';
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
    /** The text is kept only until the command is delivered or has expired. */
    text: text('text'),
    sentBy: text('sent_by').notNull(),
    savedTokens: bigint('saved_tokens', { mode: 'number' }),
    createdAt: instant('created_at').notNull(),
    deliveredAt: instant('delivered_at'),
    outcome: text('outcome'),
  },
  (table) => [index('commands_by_source').on(table.sourceId, table.createdAt)],
);
