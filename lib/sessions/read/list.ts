import { and, eq, gte, inArray, lt, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { newestFirst } from '@/lib/http/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import { isOrderedRange, listParam, nameParam, timeParam } from '@/lib/http/params';
import { STATUSES } from '../status/reason';
import { type DimensionFilter, dimensionParams, ofDimensions } from './dimensions';
import { loadSummaries, type SessionSummary } from './summary';

export const sessionFilterSchema = z
  .object({
    ...dimensionParams,
    status: listParam(STATUSES).optional(),
    version: nameParam.optional(),
    /** Keeps those that retried a request, within the range if there is one. */
    retried: z.stringbool().optional(),
    /** Keeps the sessions that were active at some time from `from` up to `to`. */
    from: timeParam.optional(),
    to: timeParam.optional(),
  })
  .refine(isOrderedRange, 'from must not be after to');

export type SessionFilter = z.output<typeof sessionFilterSchema>;

/** A session has a model if it is its main one, or it spent anything on it. */
export function ofSessionDimensions(filter: DimensionFilter): SQL | undefined {
  const { project, model } = filter;
  return and(
    ofDimensions(filter),
    project === undefined ? undefined : eq(sessions.project, project),
    model === undefined
      ? undefined
      : or(
          eq(sessions.model, model),
          sql`exists (select from ${spend} where ${spend.sessionId} = ${sessions.id} and ${spend.model} = ${model})`,
        ),
  );
}

function conditionOf(filter: SessionFilter): SQL | undefined {
  const { status, version, retried, from, to } = filter;
  const isRetry = and(
    sql`${events.kind} = 'retry'`,
    from === undefined ? undefined : gte(events.at, from),
    to === undefined ? undefined : lt(events.at, to),
  );
  return and(
    ofSessionDimensions(filter),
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
