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
import { amount, instant, spendColumns } from '../columns';
import type { JsonTypes } from '../json';
import { hosts, sources } from './hosts';

/**
 * Matches the few sessions with a run that may have failed or looped. A query must use this exact condition to get
 * their partial index.
 */
export const mayHaveWaste = ({
  status,
  longestStreak,
  hasEarlierRuns,
}: Record<'status' | 'longestStreak' | 'hasEarlierRuns', PgColumn>): SQL =>
  sql`(${status} in ('failed', 'lost') or ${longestStreak} > 1 or ${hasEarlierRuns})`;

/** Matches the sessions that produced something. A query must use this exact condition to get their partial index. */
export const hasOutput = ({
  commits,
  filesChanged,
  pullRequests,
  branchHashes,
}: Record<'commits' | 'filesChanged' | 'pullRequests' | 'branchHashes', PgColumn>): SQL =>
  sql`(${commits} > 0 or ${filesChanged} > 0 or ${pullRequests} is not null or ${branchHashes} is not null)`;

/** Everything here is derived from the session's events. It holds no content, only the keys of events that do. */
export const sessions = pgTable(
  'sessions',
  {
    id: text('id').primaryKey(),
    project: text('project').notNull(),
    /** This is the project name that the host reported, before any rename. */
    reportedProject: text('reported_project'),
    hostId: text('host_id')
      .notNull()
      .references(() => hosts.id),
    sourceId: text('source_id')
      .notNull()
      .references(() => sources.id),
    /** This is the user who worked in the session interactively on their own host. It is set once and never changed. */
    ownerId: text('owner_id'),
    /** This is what the owner lets others do. */
    sharing: text('sharing', { enum: ['private', 'read', 'control'] })
      .notNull()
      .default('private'),
    /** This increases whenever stored events change or are reordered. */
    revision: integer('revision').notNull().default(0),
    status: text('status').notNull().default('running'),
    reason: jsonb('reason').$type<JsonTypes['reason']>(),
    activity: jsonb('activity').$type<JsonTypes['activity']>(),
    /** These are the waits for a person that are open now. The first is the one that is shown. */
    openWaits: jsonb('open_waits').$type<JsonTypes['openWaits']>(),
    doubts: jsonb('doubts').$type<JsonTypes['doubts']>(),
    /** The `STATE_VERSION` of the rules that all this was derived with. */
    stateVersion: integer('state_version').notNull().default(1),
    live: boolean('live').notNull().default(false),
    /** This is the next time that the status could change without a new event. */
    reviewAt: instant('review_at'),
    /** These are the conditions that the alert rules found. The last of them ends at `conditionsUntil`. */
    conditions: jsonb('troubles').$type<JsonTypes['sessionConditions']>(),
    conditionsUntil: instant('troubled_until'),
    startedAt: instant('started_at').notNull(),
    lastEventAt: instant('last_event_at').notNull(),
    model: text('model'),
    provider: text('provider'),
    version: text('version'),
    branch: text('branch'),
    initKey: text('init_key'),
    titleKey: text('title_key'),
    detailKey: text('detail_key'),
    /** Another session holds some of the same messages, as a fork does. */
    sharesMessages: boolean('shares_messages').notNull().default(false),
    toolCalls: integer('tool_calls').notNull().default(0),
    toolErrors: integer('tool_errors').notNull().default(0),
    /** This is false if the session's tool calls were not seen, or were read by an agent that reports no output. */
    isOutputKnown: boolean('is_output_known').notNull().default(false),
    commits: amount('commits'),
    filesChanged: amount('files_changed'),
    linesAdded: amount('lines_added'),
    linesRemoved: amount('lines_removed'),
    /** This is null, and not empty, if there are none. */
    pullRequests: jsonb('pull_requests').$type<JsonTypes['pullRequests']>(),
    /** These are the hashes of the branches that the session committed to or pushed. */
    branchHashes: jsonb('branch_hashes').$type<string[]>(),
    /** This is the most times in a row that the same tool call failed. */
    longestStreak: integer('longest_streak').notNull().default(0),
    unattended: boolean('unattended').notNull().default(false),
    /** This is the latest run's number, or 0 while the session is known only from a transcript. */
    lastRun: integer('last_run').notNull().default(0),
    hasEarlierRuns: boolean('has_earlier_runs').notNull().default(false),
    /**
     * These are the prompt sizes of the first request, of the largest request that began a later turn, and of the
     * latest.
     */
    freshTokens: bigint('fresh_tokens', { mode: 'number' }),
    resumedTokens: bigint('resumed_tokens', { mode: 'number' }),
    contextTokens: bigint('context_tokens', { mode: 'number' }),
    /** This is the version of the prices used for the session's spend. It is null while there is no spend. */
    priceVersion: text('price_edition'),
    /** A purged session stores no more content. */
    purgedAt: instant('purged_at'),
    /** Retention has deleted the content that arrived up to this time. */
    expiredUpTo: instant('expired_up_to'),
    /** `rows` marks a session that is still to be compacted, and `dropped` one whose events retention has deleted. */
    storage: text('storage', { enum: ['rows', 'chunks', 'dropped'] })
      .notNull()
      .default('rows'),
    /** Retention has deleted the events up to this sequence number. */
    droppedUpTo: integer('dropped_up_to').notNull().default(0),
    /** This is when events last arrived. It is null if an earlier release stored them. */
    receivedAt: instant('received_at'),
    /** The session has pending events, and is due to be folded again at this time. */
    refoldAt: instant('refold_at'),
    /** Each result so far covers its own turn's messages, so the next turn can be settled alone. */
    settlesByTurn: boolean('settles_by_turn').notNull().default(false),
    /** The CLI's own running total, as the status line last reported it. */
    runningTotalNanos: bigint('running_total_nanos', { mode: 'number' }),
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
    index('sessions_with_output').on(table.lastEventAt).where(hasOutput(table)),
    index('sessions_doubtful').on(table.lastEventAt).where(sql`${table.doubts} is not null`),
    index('sessions_by_state_version').on(table.stateVersion),
    index('sessions_by_source').on(table.sourceId),
    index('sessions_by_owner').on(table.ownerId).where(sql`${table.ownerId} is not null`),
    index('sessions_live').on(table.startedAt).where(sql`${table.live}`),
    index('sessions_by_edition').on(table.priceVersion),
    index('sessions_troubled').on(table.conditionsUntil).where(sql`${table.conditionsUntil} is not null`),
    index('sessions_to_compact').on(table.lastEventAt).where(sql`${table.storage} = 'rows' and not ${table.live}`),
    index('sessions_to_refold').on(table.refoldAt).where(sql`${table.refoldAt} is not null`),
    index('sessions_to_review').on(table.reviewAt).where(sql`${table.reviewAt} is not null`),
  ],
);

export const sessionId = () =>
  text('session_id')
    .notNull()
    .references(() => sessions.id, { onDelete: 'cascade' });

/**
 * Holds the state that a session's events are folded into. It has its own table because it is several times the size of
 * a session's row, and would slow lists and sums.
 */
export const sessionStates = pgTable('session_states', {
  sessionId: sessionId().primaryKey(),
  state: json('state').$type<JsonTypes['sessionState']>().notNull(),
});

/** Holds a long session's state at a few recent points, from which it can be folded again. */
export const sessionCheckpoints = pgTable(
  'session_checkpoints',
  {
    sessionId: sessionId(),
    seq: integer('seq').notNull(),
    state: json('state').$type<JsonTypes['sessionState']>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.seq] })],
);

/**
 * A run is one CLI process's part in one session. After `/clear`, the process continues in a new row that names the
 * previous session.
 */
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
    /** This is null for the latest run, whose outcome is the session's status. */
    outcome: text('outcome'),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.number] }), index('runs_by_source').on(table.sourceId)],
);
