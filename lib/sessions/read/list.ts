import { and, eq, gte, inArray, lt, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { newestFirst } from '@/lib/http/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import type { Status } from '../status/reason';
import { loadSummaries, type SessionSummary } from './summary';

export interface SessionFilter {
  project?: string;
  host?: string;
  status?: Status[];
  version?: string;
  /** Keeps those that retried a request, within the range if there is one. */
  retried?: boolean;
  /** Keeps the sessions that were active at some time from `from` up to `to`. */
  from?: number;
  to?: number;
}

function conditionOf({ project, host, status, version, retried, from, to }: SessionFilter): SQL | undefined {
  const isRetry = and(
    sql`${events.kind} = 'retry'`,
    from === undefined ? undefined : gte(events.at, from),
    to === undefined ? undefined : lt(events.at, to),
  );
  return and(
    project === undefined ? undefined : eq(sessions.project, project),
    host === undefined ? undefined : eq(hosts.name, host),
    version === undefined ? undefined : eq(sessions.version, version),
    retried ? sql`${sessions.id} in (select ${events.sessionId} from ${events} where ${isRetry})` : undefined,
    status && inArray(sessions.status, status),
    from === undefined ? undefined : gte(sessions.lastEventAt, from),
    to === undefined ? undefined : lt(sessions.startedAt, to),
  );
}

/** Newest first by start, which new events do not change, so that paging neither skips nor repeats. */
export async function listSessions(
  db: Db,
  query: SessionFilter & PageQuery,
  now: number,
): Promise<Page<SessionSummary>> {
  const { after, order } = newestFirst(query.cursor, sessions.startedAt, sessions.id);
  const rows = await loadSummaries(
    db,
    { where: and(conditionOf(query), after), orderBy: order, limit: query.limit + 1 },
    now,
  );
  return pageOf(
    rows,
    query.limit,
    (row) => row,
    (row) => [Date.parse(row.startedAt), row.id],
  );
}

export interface FilterChoices {
  projects: string[];
  hosts: string[];
}

export async function filterChoices(db: Db): Promise<FilterChoices> {
  const projects = await db.selectDistinct({ name: sessions.project }).from(sessions).orderBy(sessions.project);
  const named = await db.selectDistinct({ name: hosts.name }).from(hosts).orderBy(hosts.name);
  return { projects: projects.map(({ name }) => name), hosts: named.map(({ name }) => name) };
}
