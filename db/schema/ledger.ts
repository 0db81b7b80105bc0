import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { amount, instant, spendColumns, tokenColumns } from '../columns';
import type { JsonTypes } from '../json';
import { sessionId } from './sessions';

/** One API response as one session shows it. Of the sessions that show it, exactly one owns it and pays. */
export const messages = pgTable(
  'messages',
  {
    id: text('id').notNull(),
    sessionId: text('session_id').notNull(),
    owned: boolean('owned').notNull(),
    /** The stretch of the session's stream, up to a result, that showed it. Null if only a transcript did. */
    segment: integer('stretch'),
    run: integer('run').notNull(),
    at: instant('at').notNull(),
    model: text('model').notNull(),
    subagent: boolean('subagent').notNull(),
    /** The call that started its subagent or, as a transcript knows it, the subagent's own id. */
    agent: text('agent'),
    fast: boolean('fast').notNull(),
    usOnly: boolean('us_only').notNull(),
    /** The place of its first event in the session. */
    seq: integer('seq').notNull(),
    /** It is the first after a compaction. */
    compacted: boolean('compacted').notNull(),
    ...tokenColumns(),
    carriedRead: amount('carried_read'),
    carriedWritten: amount('carried_written'),
    carriedInput: amount('carried_input'),
    expired: amount('expired'),
    broken: amount('broken'),
  },
  (table) => [
    primaryKey({ columns: [table.id, table.sessionId] }),
    index('messages_by_session').on(table.sessionId, table.at),
    uniqueIndex('messages_have_one_owner').on(table.id).where(sql`${table.owned}`),
  ],
);

/** What the CLI itself reported: a result's share of the spend, or a running total saved in a transcript. */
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

/** Messages and reports settled against each other, by run and quarter hour. */
export const spend = pgTable(
  'spend',
  {
    sessionId: sessionId(),
    run: integer('run').notNull(),
    quarter: instant('quarter').notNull(),
    model: text('model').notNull(),
    project: text('project').notNull(),
    ...spendColumns(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.run, table.quarter, table.model] }),
    index('spend_by_time').on(table.quarter),
  ],
);

/** The sum of `spend` over sessions, kept up by differences. */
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

/** The same by the day in UTC, so that a long range takes few rows. */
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
