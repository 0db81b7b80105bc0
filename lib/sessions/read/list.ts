import { and, desc, eq, gte, inArray, lt, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import { instant } from '@/lib/wire/fields';
import type { Status } from '../status/reason';
import { loadSummaries, type SessionSummary } from './summary';

export interface SessionFilter {
  project?: string;
  host?: string;
  status?: Status[];
  /** Keeps the sessions that were active at some time from `from` up to `to`. */
  from?: number;
  to?: number;
}

const cursorSchema = z.tuple([instant, z.string()]);

function conditionOf({ project, host, status, from, to }: SessionFilter): SQL | undefined {
  return and(
    project === undefined ? undefined : eq(sessions.project, project),
    host === undefined ? undefined : eq(hosts.name, host),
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
  const after = decodeCursor(query.cursor, cursorSchema);
  const where = and(
    conditionOf(query),
    after && sql`(${sessions.startedAt}, ${sessions.id}) < (${new Date(after[0]).toISOString()}, ${after[1]})`,
  );
  const rows = await loadSummaries(
    db,
    { where, orderBy: [desc(sessions.startedAt), desc(sessions.id)], limit: query.limit + 1 },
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
