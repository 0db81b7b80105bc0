import { and, eq, gte, lt, type SQL, sql } from 'drizzle-orm';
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
import { isAmongMatches, matchesQuery } from './search';
import { SORTS, sortingOf } from './sorting';
import { isSelected, loadSummaries, type Selection, type SessionSummary, sessionSummarySchema } from './summary';

export const sessionFilterSchema = z
  .object({
    ...dimensionParams,
    status: listParam(STATUSES).optional(),
    version: nameParam.optional(),
    q: nameParam.optional(),
    sort: z.enum(SORTS).optional(),
    retried: z.stringbool().optional().describe('Keeps the sessions that retried a request within the range.'),
    from: timeParam.optional().describe('Keeps the sessions that were active at or after this time.'),
    to: timeParam.optional().describe('Keeps the sessions that started before this time.'),
  })
  .refine(isOrderedRange, 'from must not be after to');

export type SessionFilter = z.output<typeof sessionFilterSchema>;

function conditionOf(filter: SessionFilter): SQL | undefined {
  const { status, version, retried, from, to } = filter;
  return and(
    sessionMatches(filter),
    version === undefined ? undefined : eq(sessions.version, version),
    retried ? sql`${sessions.id} in (select session_id from ${retryEvents({ from, to })} as retry)` : undefined,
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

/** How many sessions are read for each that is wanted, before a search turns to the index: as a sample, and in all. */
const [SAMPLED_FOR_EACH, TRIED_FOR_EACH] = [4, 20];

/** If the first sessions in order fill the page, the word is a common one, and the rest need not be looked at. */
async function search(db: Db, q: string, selection: Selection, readContext: ReadContext): Promise<SessionSummary[]> {
  const { where, limit } = selection;
  for (const forEach of [SAMPLED_FOR_EACH, TRIED_FOR_EACH]) {
    const isFirst = isSelected(db, { ...selection, limit: limit * forEach });
    const early = await loadSummaries(
      db,
      { ...selection, where: and(isFirst, matchesQuery(q, readContext)) },
      readContext,
    );
    if (early.length === limit) return early;
    // At this rate, the longer try would not fill the page either.
    if (early.length * TRIED_FOR_EACH < limit * forEach) break;
  }
  return loadSummaries(db, { ...selection, where: and(where, isAmongMatches(q, readContext)) }, readContext);
}

export async function listSessions(
  db: Db,
  query: SessionFilter & PageQuery,
  readContext: ReadContext,
): Promise<Page<FoundSession>> {
  const { after, order, placeOf } = sortingOf(query.sort ?? 'start', query.cursor);
  const selection = { where: and(conditionOf(query), after), orderBy: order, limit: query.limit + 1 };
  const { q } = query;
  const rows = await (q === undefined
    ? loadSummaries(db, selection, readContext)
    : search(db, q, selection, readContext));
  const matches =
    q === undefined || !readContext.seesContent
      ? undefined
      : await loadMatches(
          db,
          rows.map(({ id }) => id),
          q,
        );
  return pageOf(
    rows,
    query.limit,
    (row) => ({ ...row, match: matches?.get(row.id) }),
    (row) => [placeOf(row), row.id],
  );
}
