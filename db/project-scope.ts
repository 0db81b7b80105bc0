// Limits a database handle to some projects, and keeps other people's private text from it. Each statement is sent inside
// a `with` clause that defines, under the name of each table, the rows that the reader may see. A query therefore needs no
// condition of its own, and cannot forget one. Row-level security would need a second database role, which a managed
// Postgres may not let us create.
import { type SQL, sql } from 'drizzle-orm';
import { PgDatabase, PgDialect } from 'drizzle-orm/pg-core';
import { PostgresJsSession } from 'drizzle-orm/postgres-js';
import type { Sql } from 'postgres';
import type { Db } from './database';

/** Both lists must hold former names too, because rows take a while to move after a rename. */
export interface ProjectScope {
  projects: string[];
  /** These are the projects whose prompts, commands and output may be read. */
  withContent: string[];
}

/** A user's id, or null for a reader who is not a person, such as a token or a channel. */
export type ReaderId = string | null;

const textArray = (values: string[]): SQL => sql`${sql.param(values)}::text[]`;

/** These tables say nothing about a project, or are read only with rights that cover all projects. */
export const TEAM_TABLES = [
  'accounts',
  'audit_entries',
  'database_sizes',
  'guess_counts',
  'invitations',
  'loops',
  'runvigil_migrations',
  'secrets',
  'sign_ins',
  'sso_groups',
  'tokens',
  'users',
  'verifications',
];

const BY_PROJECT = [
  'spend',
  'spend_rollups',
  'daily_rollups',
  'source_rollups',
  'jobs',
  'executions',
  'project_troubles',
  'silences',
  'alert_members',
];

const BY_SESSION = [
  'event_chunks',
  'events',
  'findings',
  'messages',
  'pending_events',
  'protocol_unknowns',
  'rejected_events',
  'reports',
  'runs',
  'server_sightings',
  'session_checkpoints',
  'session_states',
  'set_aside',
  'tool_call_chunks',
  'tool_calls',
  'usage_windows',
  'waits',
];

const CONTENT_BY_SESSION = ['content_chunks', 'event_contents', 'search_texts'];

const isNotPrivate = (table: string, readerId: ReaderId): SQL => sql`not exists (
  select from sessions where sessions.id = ${sql.identifier(table)}.session_id
    and owner_id is not null and owner_id is distinct from ${readerId}::text and sharing = 'private')`;

/**
 * Returns the condition for each table. In a condition, the name of a table that comes later in the list still means the
 * whole table, so `sessions` is last and each condition checks the project itself.
 */
export function conditionsOf(
  { projects, withContent }: ProjectScope,
  readerId: ReaderId = null,
): [table: string, condition: SQL][] {
  const isVisible = sql`project = any(${textArray(projects)})`;
  const hasSession = (match: string, names = projects): SQL =>
    sql`exists (select from sessions where ${sql.raw(match)} and sessions.project = any(${textArray(names)}))`;
  const isVisibleSource = sql`(${hasSession('sessions.source_id = sources.id')}
    or ${hasSession('sessions.id = sources.last_session_id')}
    or ${hasSession('sessions.id in (select session_id from runs where runs.source_id = sources.id)')}
    or exists (select from executions where executions.id = sources.execution_id and ${isVisible}))`;
  const isVisibleChannel = sql`(channels.projects = '[]' or channels.projects ?| ${textArray(projects)})`;
  const hasMember = (alertId: string): SQL =>
    sql`exists (select from alert_members where alert_members.alert_id = ${sql.raw(alertId)} and ${isVisible})`;
  const each = (tables: string[], conditionOf: (table: string) => SQL): [string, SQL][] =>
    tables.map((table) => [table, conditionOf(table)]);

  return [
    ['projects', sql`name = any(${textArray(projects)})`],
    ['settings', sql`project = '' or ${isVisible}`],
    ['alerts', hasMember('alerts.id')],
    [
      'deliveries',
      sql`${hasMember('deliveries.alert_id')} and channel_id in (select id from channels where ${isVisibleChannel})`,
    ],
    ['channels', isVisibleChannel],
    ['commands', sql`exists (select from sources where sources.id = commands.source_id and ${isVisibleSource})`],
    [
      'hosts',
      sql`exists (select from sources where sources.host_id = hosts.id and ${isVisibleSource}) or ${hasSession('sessions.host_id = hosts.id')}`,
    ],
    ['sources', isVisibleSource],
    ...each(
      CONTENT_BY_SESSION,
      (table) =>
        sql`${hasSession(`sessions.id = ${table}.session_id`, withContent)} and ${isNotPrivate(table, readerId)}`,
    ),
    ...each(BY_SESSION, (table) => hasSession(`sessions.id = ${table}.session_id`)),
    ...each([...BY_PROJECT, 'sessions'], () => isVisible),
  ];
}

class ScopedDialect extends PgDialect {
  constructor(private readonly conditions: [table: string, condition: SQL][]) {
    super();
  }

  override sqlToQuery(statement: SQL): ReturnType<PgDialect['sqlToQuery']> {
    const unscoped = super.sqlToQuery(statement);
    // Only the tables that the statement may name are defined, which keeps it short.
    const words = new Set(unscoped.sql.toLowerCase().match(/\w+/g));
    const definitions = this.conditions
      .filter(([table]) => words.has(table))
      .map(([table, condition]) => {
        const name = sql.identifier(table);
        return sql`${name} as not materialized (select * from ${name} where ${condition})`;
      });
    if (definitions.length === 0) return unscoped;
    const scoped = super.sqlToQuery(sql`with ${sql.join(definitions, sql`, `)} select * from (${statement}) as scoped`);
    // Drizzle ends the statement of `$count` with a semicolon, which a subquery may not have.
    return { ...scoped, sql: scoped.sql.replace(/;(?=\) as scoped$)/, '') };
  }
}

/**
 * A write to a limited table fails on the handle. Postgres does not know the keys of the tables that it defines, so a query
 * must group by every column that it selects, and not just by an id.
 */
function limited(db: Db, conditions: [table: string, condition: SQL][]): Db {
  const dialect = new ScopedDialect(conditions);
  return new PgDatabase(
    dialect,
    new PostgresJsSession((db as Db & { $client: Sql }).$client, dialect, undefined),
    undefined,
  );
}

/** Returns a handle that reads only the rows of these projects, without the text that is private to someone else. */
export const scopedTo = (db: Db, scope: ProjectScope, readerId: ReaderId = null): Db =>
  limited(db, conditionsOf(scope, readerId));

/** Returns a handle that reads all projects, without the text that is private to someone else. */
export const withoutPrivateText = (db: Db, readerId: ReaderId = null): Db =>
  limited(
    db,
    CONTENT_BY_SESSION.map((table) => [table, isNotPrivate(table, readerId)]),
  );
