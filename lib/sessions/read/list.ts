import { and, eq, gte, inArray, lt, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import type { Viewpoint } from '@/lib/access/viewpoint';
import { type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import { isOrderedRange, listParam, nameParam, timeParam } from '@/lib/http/params';
import { loadMatches, type Match, matchesQuery } from '@/lib/search/find';
import { STATUSES } from '../status/reason';
import { type DimensionFilter, dimensionParams, ofDimensions } from './dimensions';
import { SORTS, sortingOf } from './sorting';
import { loadSummaries, type SessionSummary } from './summary';

export const sessionFilterSchema = z
  .object({
    ...dimensionParams,
    status: listParam(STATUSES).optional(),
    version: nameParam.optional(),
    q: nameParam.optional(),
    sort: z.enum(SORTS).optional(),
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

function conditionOf(filter: SessionFilter, viewpoint: Viewpoint): SQL | undefined {
  const { status, version, q, retried, from, to } = filter;
  const isRetry = and(
    sql`${events.kind} = 'retry'`,
    from === undefined ? undefined : gte(events.at, from),
    to === undefined ? undefined : lt(events.at, to),
  );
  return and(
    ofSessionDimensions(filter),
    version === undefined ? undefined : eq(sessions.version, version),
    retried ? sql`${sessions.id} in (select ${events.sessionId} from ${events} where ${isRetry})` : undefined,
    q === undefined ? undefined : matchesQuery(q, viewpoint),
    status && inArray(sessions.status, status),
    from === undefined ? undefined : gte(sessions.lastEventAt, from),
    to === undefined ? undefined : lt(sessions.startedAt, to),
  );
}

export interface FoundSession extends SessionSummary {
  /** With `q`, a text in which it was found. */
  match?: Match;
}

export async function listSessions(
  db: Db,
  query: SessionFilter & PageQuery,
  viewpoint: Viewpoint,
): Promise<Page<FoundSession>> {
  const { after, order, placeOf } = sortingOf(query.sort ?? 'start', query.cursor);
  const rows = await loadSummaries(
    db,
    { where: and(conditionOf(query, viewpoint), after), orderBy: order, limit: query.limit + 1 },
    viewpoint,
  );
  const matches =
    query.q === undefined || !viewpoint.seesContent
      ? undefined
      : await loadMatches(
          db,
          rows.map(({ id }) => id),
          query.q,
        );
  return pageOf(
    rows,
    query.limit,
    (row) => ({ ...row, match: matches?.get(row.id) }),
    (row) => [placeOf(row), row.id],
  );
}
