import { bigint, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

/** Holds the events that failed validation, with the reason. */
export const rejectedEvents = pgTable(
  'rejected_events',
  {
    sourceId: text('source_id').notNull(),
    hash: text('hash').notNull(),
    /** The event's session is stored so that purging the session finds this row. */
    sessionId: text('session_id'),
    position: bigint('position', { mode: 'number' }).notNull(),
    reason: text('reason').notNull(),
    payload: text('payload').notNull(),
    at: instant('at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sourceId, table.hash] })],
);
