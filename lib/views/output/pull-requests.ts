// What each pull request cost, over all the sessions that worked on it.
import { and, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { hasOutput, sessions } from '@/db/schema/sessions';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { mapSpend, type Spend } from '@/lib/costs/spend';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { type CostScope, isActiveIn } from '../costs/scope';
import { JOIN_HOST_AND_SOURCE } from '../filters/sql';

export const pullRequestCostSchema = costFiguresSchema.extend({
  url: z.string(),
  project: z.string().describe('The project of its first session.'),
  sessions: z.int().describe('The number of sessions that worked on it, at any time.'),
});

export type PullRequestCost = z.infer<typeof pullRequestCostSchema>;

/**
 * Pairs each session with the pull requests that it worked on. A session that names none belongs to the one that was
 * opened from a branch that it committed to. Branch names are reused, so that is the latest one before the session, or
 * else the next, within a month.
 */
const WORK = sql`(
  with named as (
    select id, project, started_at, link ->> 'url' as url, link ->> 'branchHash' as branch_hash
    from ${sessions}, jsonb_array_elements(pull_requests) as link where ${hasOutput(sessions)}
  ), on_branch as (
    select distinct on (${sessions.id}, branch.hash) ${sessions.id}, named.url
    from ${sessions}, jsonb_array_elements_text(branch_hashes) as branch(hash), named
    where ${hasOutput(sessions)} and pull_requests is null
      and named.project = ${sessions.project} and named.branch_hash = branch.hash
      and named.started_at between ${sessions.startedAt} - interval '30 days' and ${sessions.lastEventAt} + interval '30 days'
    order by ${sessions.id}, branch.hash, named.started_at > ${sessions.lastEventAt},
      abs(extract(epoch from named.started_at - ${sessions.startedAt})), named.url
  )
  select id, url, count(*) over (partition by id) as parts
  from (select id, url from named union select id, url from on_branch) as pairs
) as work`;

export const workedOn = (url: string): SQL => sql`${sessions.id} in (select id from ${WORK} where url = ${url})`;

/** A session's spend is split evenly among its pull requests. Rounding up keeps the marks of an estimate. */
const shareOf = (field: keyof Spend): SQL<number> =>
  sql`sum(ceil(${sessions[field]}::numeric / work.parts))`.mapWith(Number);

/** Lists the pull requests that a session in the scope worked on, the most expensive first. */
export async function listPullRequestCosts(db: Db, query: CostScope & PageQuery): Promise<Page<PullRequestCost>> {
  const after = decodeCursor(query.cursor, z.tuple([z.int(), z.string()]));
  const cost = shareOf('costNanos');
  const rows = await db
    .select({
      url: sql<string>`work.url`,
      project: sql<string>`(array_agg(${sessions.project} order by ${sessions.startedAt}))[1]`,
      sessions: sql`count(*)`.mapWith(Number),
      spend: mapSpend(shareOf),
    })
    .from(sql`${WORK} join ${sessions} on ${sessions.id} = work.id ${JOIN_HOST_AND_SOURCE}`)
    .groupBy(sql`work.url`)
    .having(
      and(
        sql`bool_or(${isActiveIn(query) ?? sql`true`})`,
        after && sql`(${cost}, work.url) < (${after[0]}::numeric, ${after[1]})`,
      ),
    )
    .orderBy(sql`${cost} desc, work.url desc`)
    .limit(query.limit + 1);
  return pageOf(
    rows,
    query.limit,
    ({ spend, ...row }) => ({ ...row, ...figuresOf(spend) }),
    ({ spend, url }) => [spend.costNanos, url],
  );
}
