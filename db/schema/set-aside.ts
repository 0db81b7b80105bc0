import { type SQL, sql } from 'drizzle-orm';
import { integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import { sessions } from './sessions';

export const SET_ASIDE_STEPS = ['ingest', 'deadlines', 'alerts', 'rederive', 'reprice', 'refold', 'compact'] as const;
export type SetAsideStep = (typeof SET_ASIDE_STEPS)[number];

/**
 * Holds the work that failed for one session, so that all other work can go on. A row is either events that could not
 * be stored, or a note that a loop leaves the session out. There is no foreign key, because the session may not exist.
 */
export const setAside = pgTable(
  'set_aside',
  {
    sessionId: text('session_id').notNull(),
    /** This is a hash that identifies the events, or else the step. */
    key: text('key').notNull(),
    step: text('step', { enum: SET_ASIDE_STEPS }).notNull(),
    reason: text('reason').notNull(),
    at: instant('at').notNull(),
    triedAt: instant('tried_at').notNull(),
    host: text('host'),
    sourceId: text('source_id'),
    eventCount: integer('event_count').notNull().default(0),
    /** This is JSON, kept as text because it may be the very thing that Postgres refused. It holds no content. */
    batch: text('batch'),
    /** This is a JSON list with each event's content. Retention and purging clear it. */
    contents: text('contents'),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.key] })],
);

/** Matches the sessions that this step has not set aside. */
export const isNotSetAsideBy = (step: SetAsideStep): SQL =>
  sql`not exists (select from ${setAside} as aside where aside.session_id = ${sessions}.id and aside.key = ${step})`;
