// These tables hold no session content. An alert's text is built when it is read or sent.

import { sql } from 'drizzle-orm';
import { bigint, boolean, index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import type { JsonTypes } from '../json';

export const alerts = pgTable(
  'alerts',
  {
    id: text('id').primaryKey(),
    kind: text('kind').notNull(),
    cause: text('cause').notNull(),
    severity: text('severity').notNull(),
    firedAt: instant('fired_at').notNull(),
    since: instant('since').notNull(),
    /** The alert fired again soon after it was resolved, so it must stay clear for longer before it resolves. */
    flapping: boolean('flapping').notNull(),
    silenced: boolean('silenced').notNull(),
    acknowledgedAt: instant('acknowledged_at'),
    /** Since this time the alert has been neither acknowledged nor silenced. */
    unacknowledgedSince: instant('unacknowledged_since'),
    /** The problem has gone, and the alert resolves at this time unless it returns. */
    clearsAt: instant('clears_at'),
    resolvedAt: instant('resolved_at'),
    ending: text('ending', { enum: ['recovered', 'expired', 'superseded', 'switched_off'] }),
  },
  (table) => [index('alerts_by_time').on(table.firedAt, table.id), index('alerts_by_resolution').on(table.resolvedAt)],
);

const alertId = () => text('alert_id').references(() => alerts.id, { onDelete: 'cascade' });

/** Lists the sessions, hosts or projects that an alert is about, each with its latest evidence. */
export const alertMembers = pgTable(
  'alert_members',
  {
    alertId: alertId().notNull(),
    subject: text('subject').notNull(),
    sessionId: text('session_id'),
    project: text('project'),
    host: text('host'),
    job: text('job'),
    pid: integer('pid'),
    /** This is the user whose own channels are told of the member. */
    personId: text('person_id'),
    evidence: jsonb('sign').$type<JsonTypes['evidence']>().notNull(),
    eventKey: text('event_key'),
    since: instant('since').notNull(),
    /** This is when the condition would end by itself. */
    until: instant('until'),
    leftAt: instant('left_at'),
  },
  (table) => [
    primaryKey({ columns: [table.alertId, table.subject] }),
    index('alert_members_by_leaving').on(table.alertId, table.leftAt),
    index('alert_members_by_session').on(table.sessionId),
  ],
);

/** Holds the conditions that the project-wide rules found when they last ran. */
export const projectConditions = pgTable('project_troubles', {
  project: text('project').notNull(),
  condition: jsonb('trouble').$type<JsonTypes['projectCondition']>().notNull(),
});

export const silences = pgTable('silences', {
  id: text('id').primaryKey(),
  project: text('project'),
  host: text('host'),
  job: text('job'),
  kind: text('kind'),
  comment: text('comment'),
  createdAt: instant('created_at').notNull(),
  until: instant('until').notNull(),
});

export const channels = pgTable('channels', {
  id: text('id').primaryKey(),
  name: text('name').notNull(),
  type: text('type').notNull(),
  /** This is set for a user's own channel, which is told only of their own sessions. */
  personId: text('person_id'),
  /** This holds addresses, keys and passwords, so it is encrypted and the API never returns it. */
  target: jsonb('target').$type<JsonTypes['channelTarget']>().notNull(),
  projects: jsonb('projects').$type<string[]>().notNull(),
  kinds: jsonb('kinds').$type<JsonTypes['alertKinds']>().notNull(),
  minSeverity: text('min_severity').notNull(),
  groupWaitSeconds: integer('group_wait_seconds').notNull(),
  remindAfterSeconds: integer('remind_after_seconds').notNull().default(14_400),
  escalateAfterSeconds: integer('escalate_after_seconds').notNull().default(0),
  digest: text('digest', { enum: ['off', 'with_alerts', 'only'] })
    .notNull()
    .default('off'),
  digestTimeZone: text('digest_time_zone').notNull().default('UTC'),
  /** This is the time of the next weekly digest, or of the next attempt at one. It is null while none is to be sent. */
  digestDueAt: instant('digest_due_at'),
  enabled: boolean('enabled').notNull(),
  /** These are set when the receiver's answer, and not a person, switched the channel off. */
  switchedOffAt: instant('switched_off_at'),
  switchedOffBy: text('switched_off_by'),
  createdAt: instant('created_at').notNull(),
  /**
   * Nothing is sent before this time, because a server is already sending or the service's rate limit requires a pause.
   */
  busyUntil: instant('busy_until').notNull(),
  lastAttemptAt: instant('last_attempt_at'),
  lastFault: text('last_fault'),
});

/** A row is an entry in the outbox while it is pending, and afterwards the record of that delivery. */
export const deliveries = pgTable(
  'deliveries',
  {
    id: text('id').primaryKey(),
    seq: bigint('seq', { mode: 'number' }).generatedByDefaultAsIdentity().notNull(),
    alertId: alertId().notNull(),
    channelId: text('channel_id').references(() => channels.id, { onDelete: 'set null' }),
    channelName: text('channel_name').notNull(),
    type: text('type', { enum: ['firing', 'resolved'] }).notNull(),
    /** Why a `firing` message is sent. It is null for a resolution. */
    reason: text('reason', { enum: ['new', 'update', 'reminder'] }),
    state: text('state', { enum: ['pending', 'sent', 'failed', 'cancelled'] }).notNull(),
    /** These are what the latest attempt said of the alert, so that a later review can tell what is new. */
    projects: jsonb('projects').$type<string[]>(),
    severity: text('severity'),
    createdAt: instant('created_at').notNull(),
    dueAt: instant('due_at').notNull(),
    attempts: integer('attempts').notNull().default(0),
    attemptedAt: instant('attempted_at'),
    result: text('result'),
  },
  (table) => [
    index('deliveries_by_alert').on(table.alertId),
    index('deliveries_pending').on(table.channelId, table.seq).where(sql`${table.state} = 'pending'`),
  ],
);
