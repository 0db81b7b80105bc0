import { type SQL, sql } from 'drizzle-orm';
import {
  boolean,
  index,
  integer,
  jsonb,
  type PgColumn,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import { instant, mostlyZero, spendColumns, tokenColumns } from '../columns';
import type { JsonTypes } from '../json';
import { sessionId } from './sessions';

/** A query must use these exact expressions to get the index. The segment is -1 where only a transcript has the message. */
export const segmentOfMessage = ({ segment }: { segment: PgColumn }): SQL => sql`coalesce(${segment}, -1)`;
export const quarterOfMessage = ({ at }: { at: PgColumn }): SQL =>
  sql`date_bin('15 minutes', ${at}, timestamptz '1970-01-01 00:00:00+00')`;

/**
 * Holds one API response as seen in one session. Of the sessions that contain it, exactly one owns it and is charged.
 */
export const messages = pgTable(
  'messages',
  {
    id: text('id').notNull(),
    sessionId: text('session_id').notNull(),
    owned: boolean('owned').notNull(),
    /**
     * This is the segment of the stream, up to a result, that held the message. It is null if only a transcript did.
     */
    segment: integer('stretch'),
    run: integer('run').notNull(),
    at: instant('at').notNull(),
    model: text('model').notNull(),
    subagent: boolean('subagent').notNull(),
    /** This is the tool call that started the subagent or, from a transcript, the subagent's own id. */
    agent: text('agent'),
    fast: boolean('fast').notNull(),
    usOnly: boolean('us_only').notNull(),
    /** This is the position of the message's first event in the session. */
    seq: integer('seq').notNull(),
    /** This is true for the first message after a compaction. */
    compacted: boolean('compacted').notNull(),
    ...tokenColumns(),
    cacheWrite1h: mostlyZero('cache_write_1h'),
    webSearches: mostlyZero('web_searches'),
    /** These count the prompt tokens that were sent again. `lib/costs/ledger/context.ts` describes them. */
    carriedRead: mostlyZero('carried_read'),
    carriedWritten: mostlyZero('carried_written'),
    carriedInput: mostlyZero('carried_input'),
    expired: mostlyZero('expired'),
    broken: mostlyZero('broken'),
  },
  (table) => [
    // A message has at most one owner, and at most one row in each other session.
    uniqueIndex('messages_by_id').on(table.id, sql`(case when ${table.owned} then '' else ${table.sessionId} end)`),
    // Postgres stores equal keys once, so this is a fraction of the size of an index on the exact time.
    index('messages_by_segment').on(table.sessionId, segmentOfMessage(table), quarterOfMessage(table)),
  ],
);

/**
 * Holds the costs that the CLI itself reported: a result's share of the spend, or a running total from a transcript.
 */
export const reports = pgTable(
  'reports',
  {
    sessionId: sessionId(),
    key: text('key').notNull(),
    seq: integer('seq').notNull(),
    report: jsonb('report').$type<JsonTypes['report']>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.key] })],
);

/** Holds the spend after messages and reports are reconciled, by run, model and quarter hour. */
export const spend = pgTable(
  'spend',
  {
    sessionId: sessionId(),
    run: integer('run').notNull(),
    quarter: instant('quarter').notNull(),
    model: text('model').notNull(),
    project: text('project').notNull(),
    /** This source gives the row its host, person, user, job and labels, which a later resume must not change. */
    sourceId: text('source_id').notNull(),
    ...spendColumns(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.run, table.quarter, table.model] }),
    index('spend_by_time').on(table.quarter),
  ],
);

/** Holds the sum of `spend` over all sessions. Each change to `spend` is added here as a difference. */
export const spendRollups = pgTable(
  'spend_rollups',
  {
    quarter: instant('quarter').notNull(),
    project: text('project').notNull(),
    model: text('model').notNull(),
    ...spendColumns(),
  },
  (table) => [primaryKey({ columns: [table.quarter, table.project, table.model] })],
);

/** Holds the sum of `spend` for each UTC day, so that a long range reads few rows. */
export const dailyRollups = pgTable(
  'daily_rollups',
  {
    day: instant('day').notNull(),
    project: text('project').notNull(),
    model: text('model').notNull(),
    ...spendColumns(),
  },
  (table) => [primaryKey({ columns: [table.day, table.project, table.model] })],
);

/** Holds the sum of `spend` for each UTC day and for all sources with the same host, user, job and labels. */
export const sourceRollups = pgTable(
  'source_rollups',
  {
    day: instant('day').notNull(),
    project: text('project').notNull(),
    model: text('model').notNull(),
    /** This is a hash of the next four columns, which may be null and are too long for an index. */
    tagsHash: uuid('tags_hash').notNull(),
    hostId: text('host_id'),
    user: text('user_name'),
    job: text('job'),
    labels: jsonb('labels').$type<Record<string, string>>(),
    ...spendColumns(),
  },
  (table) => [primaryKey({ columns: [table.day, table.project, table.model, table.tagsHash] })],
);
