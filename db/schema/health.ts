import { sql } from 'drizzle-orm';
import { boolean, doublePrecision, index, integer, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import { sessionId } from './sessions';

export const findings = pgTable(
  'findings',
  {
    sessionId: sessionId(),
    code: text('code').notNull(),
    subject: text('subject').notNull(),
    /** This is the value that the policy requires. */
    expected: text('expected'),
    isError: boolean('is_error').notNull(),
    at: instant('at').notNull(),
    eventKey: text('event_key').notNull(),
    /**
     * The finding feeds an alert from `raisedAt` until `alertUntil`. Both are null for notes and for imported history.
     */
    raisedAt: instant('raised_at'),
    alertUntil: instant('alert_until'),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.code, table.subject] }),
    index('findings_by_time').on(table.at),
    index('findings_alerting').on(table.alertUntil).where(sql`${table.alertUntil} is not null`),
  ],
);

/** Holds the latest state of each MCP server in each session. */
export const mcpServerStates = pgTable(
  'server_sightings',
  {
    sessionId: sessionId(),
    server: text('server').notNull(),
    state: text('state').notNull(),
    isFault: boolean('is_fault').notNull(),
    at: instant('at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.server] }), index('server_sightings_by_time').on(table.at)],
);

/** No event names the account, so a usage window is identified by its type and its reset time. */
export const usageWindows = pgTable(
  'usage_windows',
  {
    resetsAt: instant('resets_at').notNull(),
    name: text('name').notNull(),
    sessionId: sessionId(),
    utilization: doublePrecision('utilization'),
    blocked: boolean('blocked').notNull(),
    at: instant('at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.resetsAt, table.name, table.sessionId] })],
);

/** The message types and turn endings that each session showed and that Runvigil does not know. */
export const protocolUnknowns = pgTable(
  'protocol_unknowns',
  {
    sessionId: sessionId(),
    kind: text('kind', { enum: ['message', 'ending'] }).notNull(),
    name: text('name').notNull(),
    count: integer('count').notNull(),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.kind, table.name] })],
);
