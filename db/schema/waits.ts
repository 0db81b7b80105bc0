import { index, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import { sessionId } from './sessions';

/** Holds each time that a session waited for a person, once that wait has ended. */
export const waits = pgTable(
  'waits',
  {
    sessionId: sessionId(),
    /** This is the key of the event that began the wait. */
    key: text('key').notNull(),
    kind: text('kind').notNull(),
    tool: text('tool'),
    startedAt: instant('started_at').notNull(),
    endedAt: instant('ended_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.key] }), index('waits_by_start').on(table.startedAt)],
);
