import { and, eq, gte, isNotNull, isNull, lt, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { loadMatches, retryEvents } from '@/lib/events/store';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { isOrderedRange, listParam, nameParam, timeParam } from '@/lib/query/params';
import type { ReadContext } from '@/lib/query/read-context';
import { STATUSES } from '@/lib/sessions/status/reason';
import { dimensionParams } from '../filters/params';
import { sessionMatches } from '../filters/sql';
import { workedOn } from '../output/pull-requests';
import { findSessions, textQueryIn } from './search';
import type { Selection } from './selection';
import { SORTS, sortingOf } from './sorting';
import { loadSummaries, loadSummariesOf, sessionSummarySchema } from './summary';

export const sessionFilterSchema = z
  .object({
    ...dimensionParams,
    status: listParam(STATUSES).optional(),
    version: nameParam.optional(),
    hostId: nameParam.optional().describe('Keeps the sessions of one host, where several have the same name.'),
    q: nameParam.optional(),
    sort: z.enum(SORTS).optional(),
    retried: z.stringbool().optional().describe('Keeps the sessions that retried a request within the range.'),
    doubtful: z.stringbool().optional().describe('Keeps the sessions with a doubt, or with `false` those without.'),
    pullRequest: nameParam.optional().describe('Keeps the sessions that worked on the pull request with this URL.'),
    from: timeParam.optional().describe('Keeps the sessions that were active at or after this time.'),
    to: timeParam.optional().describe('Keeps the sessions that started before this time.'),
  })
  .refine(isOrderedRange, 'from must not be after to');

export type SessionFilter = z.output<typeof sessionFilterSchema>;

function conditionOf(filter: SessionFilter): SQL | undefined {
  const { status, version, hostId, retried, doubtful, pullRequest, from, to } = filter;
  return and(
    sessionMatches(filter),
    version === undefined ? undefined : eq(sessions.version, version),
    hostId === undefined ? undefined : eq(sessions.hostId, hostId),
    retried ? sql`${sessions.id} in (select session_id from ${retryEvents({ from, to })} as retry)` : undefined,
    doubtful === undefined ? undefined : (doubtful ? isNotNull : isNull)(sessions.doubts),
    pullRequest === undefined ? undefined : workedOn(pullRequest),
    status && isAnyOf(sessions.status, status),
    from === undefined ? undefined : gte(sessions.lastEventAt, from),
    to === undefined ? undefined : lt(sessions.startedAt, to),
  );
}

export const foundSessionSchema = sessionSummarySchema.extend({
  match: z
    .object({ text: z.string(), eventKey: z.string() })
    .optional()
    .describe('A text of the session that matches `q`.'),
});

export type FoundSession = z.infer<typeof foundSessionSchema>;

const SEARCH_ATTEMPTS = 3;

/** Finds the sessions first, so that their summaries and the texts that match can be read side by side. */
async function search(
  db: Db,
  q: string,
  selection: Selection,
  readContext: ReadContext,
  attempt = 1,
): Promise<FoundSession[]> {
  const hits = await findSessions(db, q, selection, readContext);
  const queries = new Map(hits.map(({ id, project }) => [id, textQueryIn(project, q)]));
  const [summaries, matches] = await Promise.all([
    loadSummariesOf(db, [...queries.keys()], readContext),
    readContext.seesContent ? loadMatches(db, queries) : undefined,
  ]);
  // A session that was deleted meanwhile would make a full page look like the last one.
  if (summaries.length < hits.length && attempt < SEARCH_ATTEMPTS)
    return search(db, q, selection, readContext, attempt + 1);
  const byId = new Map(
    summaries.map((summary) => [summary.id, Object.assign(summary, { match: matches?.get(summary.id) })]),
  );
  return hits.flatMap(({ id }) => byId.get(id) ?? []);
}

export async function listSessions(
  db: Db,
  query: SessionFilter & PageQuery,
  readContext: ReadContext,
): Promise<Page<FoundSession>> {
  const { after, order, sortValueOf } = sortingOf(query.sort ?? 'start', query.cursor);
  const selection = { where: and(conditionOf(query), after), orderBy: order, limit: query.limit + 1 };
  const { q } = query;
  const rows = await (q === undefined
    ? loadSummaries(db, selection, readContext)
    : search(db, q, selection, readContext));
  return pageOf(
    rows,
    query.limit,
    (row) => row,
    (row) => [sortValueOf(row), row.id],
  );
}
