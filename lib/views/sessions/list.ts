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
import { isAmongMatches, isCandidate, matchesQuery, readQuery, textQueryIn } from './search';
import { SORTS, sortingOf } from './sorting';
import {
  isSelected,
  loadIds,
  loadSummaries,
  type Selection,
  type SessionSummary,
  sessionSummarySchema,
} from './summary';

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

/** A search scans this many sessions for each row of the page, in a short and a long pass, before it uses the index. */
const [SHORT_SCAN_FACTOR, LONG_SCAN_FACTOR] = [4, 20];

/** It then checks this many of the index's candidates for each row of the page, before it checks them all. */
const CANDIDATE_FACTOR = 2;

/** A common word fills the page from the first few sessions, which is faster than collecting all of its matches. */
async function search(db: Db, q: string, selection: Selection, readContext: ReadContext): Promise<SessionSummary[]> {
  const { where, limit } = selection;
  const query = await readQuery(db, q);
  const matchesAmong = (some: SQL): Promise<SessionSummary[]> =>
    loadSummaries(db, { ...selection, where: and(some, matchesQuery(query, readContext)) }, readContext);
  for (const factor of [SHORT_SCAN_FACTOR, LONG_SCAN_FACTOR]) {
    const early = await matchesAmong(isSelected(db, { ...selection, limit: limit * factor }));
    if (early.length === limit) return early;
    // At this rate of matches, the long pass would not fill the page either.
    if (early.length * LONG_SCAN_FACTOR < limit * factor) break;
  }

  const most = limit * CANDIDATE_FACTOR;
  const ids = await loadIds(db, { ...selection, where: and(where, isCandidate(query, readContext)), limit: most });
  const first = ids.length === 0 ? [] : await matchesAmong(isAnyOf(sessions.id, ids));
  if (first.length === limit || ids.length < most) return first;
  return loadSummaries(db, { ...selection, where: and(where, isAmongMatches(query, readContext)) }, readContext);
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
  const matches =
    q === undefined || !readContext.seesContent
      ? undefined
      : await loadMatches(db, new Map(rows.map(({ id, project }) => [id, textQueryIn(project, q)])));
  return pageOf(
    rows,
    query.limit,
    (row) => ({ ...row, match: matches?.get(row.id) }),
    (row) => [sortValueOf(row), row.id],
  );
}
