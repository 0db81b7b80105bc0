import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import type { JsonTypes } from '../json';

/** Work that recurs under one name in a project. A row is made by the first execution, or by a person before that. */
export const jobs = pgTable(
  'jobs',
  {
    project: text('project').notNull(),
    name: text('name').notNull(),
    cron: text('cron'),
    everySeconds: integer('every_seconds'),
    timeZone: text('time_zone').notNull().default('UTC'),
    graceSeconds: integer('grace_seconds').notNull().default(900),
    expect: text('expect', { enum: ['change', 'commit', 'pull_request'] }),
    paused: boolean('paused').notNull().default(false),
    /** No start is expected before this time: when the schedule was set or resumed, or the server came back. */
    expectedFrom: instant('expected_from'),
    /** The columns from here on are written by the job's review, which next runs at `reviewAt`. */
    dueAt: instant('due_at'),
    missed: boolean('missed').notNull().default(false),
    problems: jsonb('problems').$type<JsonTypes['jobProblems']>(),
    reviewAt: instant('review_at'),
  },
  (table) => [
    primaryKey({ columns: [table.project, table.name] }),
    index('jobs_to_review').on(table.reviewAt).where(sql`${table.reviewAt} is not null`),
  ],
);

/**
 * One time that a job ran. Its status, cost and output are read from its sources and their sessions, so they follow any
 * repricing or late event.
 */
export const executions = pgTable(
  'executions',
  {
    id: text('id').primaryKey(),
    project: text('project').notNull(),
    /** This is the project name that the host reported, before any rename. */
    reportedProject: text('reported_project').notNull(),
    job: text('job').notNull(),
    startedAt: instant('started_at').notNull(),
  },
  (table) => [index('executions_by_job').on(table.project, table.job, table.startedAt, table.id)],
);
