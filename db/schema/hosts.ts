import { bigint, boolean, index, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { amount, instant } from '../columns';

export const hosts = pgTable('hosts', {
  id: text('id').primaryKey(),
  name: text('name').notNull(),
  agentVersion: text('agent_version').notNull(),
  ephemeral: boolean('ephemeral').notNull(),
  alwaysOn: boolean('always_on').notNull().default(false),
  backlogBytes: amount('backlog_bytes'),
  heardAt: instant('heard_at').notNull(),
  retiredAt: instant('retired_at'),
});

/** A child's output, a pipe or a file. Its times are on the server's clock. */
export const sources = pgTable(
  'sources',
  {
    id: text('id').primaryKey(),
    hostId: text('host_id')
      .notNull()
      .references(() => hosts.id),
    kind: text('kind', { enum: ['child', 'pipe', 'file'] }).notNull(),
    history: boolean('history').notNull(),
    takesInput: boolean('takes_input').notNull(),
    /** Set when the source is first reported, and never changed. */
    controlHash: text('control_hash'),
    user: text('user_name'),
    ciUrl: text('ci_url'),
    labels: jsonb('labels').$type<Record<string, string>>().notNull(),
    heardAt: instant('heard_at').notNull(),
    /** All that the source held at this moment has arrived. */
    currentAt: instant('current_at'),
    ended: boolean('ended').notNull(),
    skippedLines: amount('skipped_lines'),
    /** Events that came without their content, and events that never came, for lack of room on the host. */
    shedEvents: amount('shed_events'),
    droppedEvents: amount('dropped_events'),
    lastPosition: bigint('last_position', { mode: 'number' }).notNull(),
    lastSessionId: text('last_session_id'),
  },
  (table) => [index('sources_by_host').on(table.hostId)],
);
