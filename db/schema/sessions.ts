import { type SQL, sql } from 'drizzle-orm';
import {
  bigint,
  boolean,
  index,
  integer,
  json,
  jsonb,
  type PgColumn,
  pgTable,
  primaryKey,
  text,
} from 'drizzle-orm/pg-core';
import { instant, spendColumns } from '../columns';
import type { JsonTypes } from '../json';
import { hosts, sources } from './hosts';

/** Few sessions have a run that ended badly or repeated itself. A query must say it in these words to get their index. */
export const mayHaveWaste = ({
  status,
  longestStreak,
  hasEarlierRuns,
}: Record<'status' | 'longestStreak' | 'hasEarlierRuns', PgColumn>): SQL =>
  sql`(${status} in ('failed', 'lost') or ${longestStreak} > 1 or ${hasEarlierRuns})`;

/** Everything here is derived from the session's events. It holds no content, only keys of the events that do. */
export const sessions = pgTable(
  'sessions',
  {
    id: text('id').primaryKey(),
    project: text('project').notNull(),
    /** The name that its host gave, before any rename. */
    reportedProject: text('reported_project'),
    hostId: text('host_id')
      .notNull()
      .references(() => hosts.id),
    sourceId: text('source_id')
      .notNull()
      .references(() => sources.id),
    /** Goes up whenever events that were already stored change or move. */
    revision: integer('revision').notNull().default(0),
    status: text('status').notNull().default('running'),
    reason: jsonb('reason').$type<JsonTypes['reason']>(),
    activity: jsonb('activity').$type<JsonTypes['activity']>(),
    live: boolean('live').notNull().default(false),
    /** When the status could next change with no new event. */
    reviewAt: instant('review_at'),
    /** What the alert rules found, and when the last of it ends. */
    conditions: jsonb('troubles').$type<JsonTypes['sessionConditions']>(),
    conditionsUntil: instant('troubled_until'),
    startedAt: instant('started_at').notNull(),
    lastEventAt: instant('last_event_at').notNull(),
    model: text('model'),
    version: text('version'),
    branch: text('branch'),
    initKey: text('init_key'),
    titleKey: text('title_key'),
    detailKey: text('detail_key'),
    /** Another session holds some of the same messages, as a fork does. */
    sharesMessages: boolean('shares_messages').notNull().default(false),
    toolCalls: integer('tool_calls').notNull().default(0),
    toolErrors: integer('tool_errors').notNull().default(0),
    /** The most times in a row that one call failed. */
    longestStreak: integer('longest_streak').notNull().default(0),
    unattended: boolean('unattended').notNull().default(false),
    /** 0 while only a transcript shows what the session does. */
    lastRun: integer('last_run').notNull().default(0),
    hasEarlierRuns: boolean('has_earlier_runs').notNull().default(false),
    /** The prompt of its first request, the largest that began a later turn, and the latest. */
    freshTokens: bigint('fresh_tokens', { mode: 'number' }),
    resumedTokens: bigint('resumed_tokens', { mode: 'number' }),
    contextTokens: bigint('context_tokens', { mode: 'number' }),
    /** The prices that its spend was worked out with. Null while it has none. */
    priceVersion: text('price_edition'),
    /** From then on it takes no content. */
    purgedAt: instant('purged_at'),
    /** Content that arrived by then has been dropped for its age. */
    expiredUpTo: instant('expired_up_to'),
    ...spendColumns(),
  },
  (table) => [
    index('sessions_by_start').on(table.startedAt, table.id),
    index('sessions_by_project').on(table.project, table.startedAt, table.id),
    index('sessions_by_status').on(table.status, table.startedAt),
    index('sessions_by_cost').on(table.costNanos, table.id),
    index('sessions_by_last_event').on(table.lastEventAt),
    index('sessions_by_project_and_last_event').on(table.project, table.lastEventAt),
    index('sessions_that_may_have_waste').on(table.id).where(mayHaveWaste(table)),
    index('sessions_by_source').on(table.sourceId),
    index('sessions_live').on(table.startedAt).where(sql`${table.live}`),
    index('sessions_by_edition').on(table.priceVersion),
    index('sessions_troubled').on(table.conditionsUntil).where(sql`${table.conditionsUntil} is not null`),
    index('sessions_to_review').on(table.reviewAt).where(sql`${table.reviewAt} is not null`),
  ],
);

export const sessionId = () =>
  text('session_id')
    .notNull()
    .references(() => sessions.id, { onDelete: 'cascade' });

/** The fold's state. It is several times the size of a session's row, which lists and sums would have to read past. */
export const sessionStates = pgTable('session_states', {
  sessionId: sessionId().primaryKey(),
  state: json('state').$type<JsonTypes['sessionState']>().notNull(),
});

/** One CLI process's part in one session. After `/clear` the process goes on in a row that names the session before. */
export const runs = pgTable(
  'runs',
  {
    sessionId: sessionId(),
    number: integer('number').notNull(),
    firstKey: text('first_key').notNull(),
    sourceId: text('source_id')
      .notNull()
      .references(() => sources.id),
    startedAt: instant('started_at').notNull(),
    lastEventAt: instant('last_event_at').notNull(),
    turns: integer('turns').notNull(),
    resumed: boolean('resumed').notNull(),
    continuesSessionId: text('continues_session_id'),
    exitCode: bigint('exit_code', { mode: 'number' }),
    exitSignal: text('exit_signal'),
    version: text('version'),
    subscription: boolean('subscription').notNull(),
    longestStreak: integer('longest_streak').notNull(),
    /** Null for the latest, while its outcome is the session's status. */
    outcome: text('outcome'),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.number] })],
);
