import { sql } from 'drizzle-orm';
import { bigint, boolean, index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { amount, instant } from '../columns';

export const hosts = pgTable('hosts', {
  id: text('id').primaryKey(),
  name: text('name').notNull(),
  /** This is when an agent last reported `name`. It is null once someone has chosen the name in the dashboard. */
  nameHeardAt: instant('name_heard_at'),
  /** This is the latest name that an agent reported and the host did not take. */
  otherName: text('other_name'),
  /** This is the token that the host last sent with. It is null for the admin token. */
  tokenId: text('token_id'),
  /** This is the user that an admin assigned the host to. A personal token overrides it. */
  personId: text('person_id'),
  agentVersion: text('agent_version').notNull(),
  ephemeral: boolean('ephemeral').notNull(),
  alwaysOn: boolean('always_on').notNull().default(false),
  backlogBytes: amount('backlog_bytes'),
  heardAt: instant('heard_at').notNull(),
  retiredAt: instant('retired_at'),
});

/** A source is one stream of events: a command's output, a pipe, a file or a hook. Its times are on the server's clock. */
export const sources = pgTable(
  'sources',
  {
    id: text('id').primaryKey(),
    hostId: text('host_id')
      .notNull()
      .references(() => hosts.id),
    kind: text('kind', { enum: ['child', 'pipe', 'file', 'observer'] }).notNull(),
    history: boolean('history').notNull(),
    takesInput: boolean('takes_input').notNull(),
    /**
     * This is the hash of the secret that fetches the run's commands. It is set at the first report and never changed.
     */
    controlHash: text('control_hash'),
    /** This is the process id of the command that `runvigil run` started. */
    pid: integer('pid'),
    user: text('user_name'),
    /** This is the user whose host or token delivered the source. It is set once and never changed. */
    personId: text('person_id'),
    ciUrl: text('ci_url'),
    /** The sources of one `runvigil run` or one CI attempt share this id. Only those with a job are in `executions`. */
    executionId: text('execution_id'),
    job: text('job'),
    /** These say how the source's command ended. */
    exitCode: integer('exit_code'),
    exitSignal: text('exit_signal'),
    stoppedBy: text('stopped_by'),
    labels: jsonb('labels').$type<Record<string, string>>().notNull(),
    heardAt: instant('heard_at').notNull(),
    /** Everything that the source held at this time has arrived. */
    currentAt: instant('current_at'),
    ended: boolean('ended').notNull(),
    skippedLines: amount('skipped_lines'),
    /** When the host runs out of room, `shedEvents` arrive without their content and `droppedEvents` never arrive. */
    shedEvents: amount('shed_events'),
    droppedEvents: amount('dropped_events'),
    lastPosition: bigint('last_position', { mode: 'number' }).notNull(),
    lastSessionId: text('last_session_id'),
  },
  (table) => [
    index('sources_by_host').on(table.hostId),
    index('sources_by_person').on(table.personId).where(sql`${table.personId} is not null`),
    index('sources_by_execution').on(table.executionId).where(sql`${table.executionId} is not null`),
    index('sources_of_open_executions')
      .on(table.id)
      .where(sql`${table.executionId} is not null and not ${table.ended}`),
  ],
);
