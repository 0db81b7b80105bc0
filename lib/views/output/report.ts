// What the sessions in a range produced, and what was spent on runs that produced nothing.
import { and, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { hasOutput, sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/base/collections';
import { costFiguresSchema } from '@/lib/costs/figures';
import { type CostScope, overlaps } from '../costs/scope';
import { totalOfSessionCosts } from '../costs/session-costs';
import { JOIN_HOST_AND_SOURCE, sessionMatches } from '../filters/sql';
import { outputCountsSchema } from './output';

const sumsSchema = outputCountsSchema.extend({ pullRequests: z.int().describe('Each counts once.') });

export const outputReportSchema = z.object({
  total: sumsSchema.describe('The output of the sessions whose last event is in the range.'),
  projects: z.array(sumsSchema.extend({ project: z.string() })).describe('The most lines changed first.'),
  withoutOutput: costFiguresSchema.describe('The spend of unattended runs that succeeded and produced nothing.'),
});

export type OutputSums = z.infer<typeof sumsSchema>;
export type OutputReport = z.infer<typeof outputReportSchema>;

const NO_SUMS: OutputSums = { commits: 0, filesChanged: 0, linesAdded: 0, linesRemoved: 0, pullRequests: 0 };

/** A session with several pull requests is joined to a row for each, and is summed in the first of them. */
const sumOf = (column: PgColumn): SQL<number> =>
  sql`coalesce(sum(${column}) filter (where coalesce(link.place, 1) = 1), 0)`.mapWith(Number);

export async function loadOutputReport(db: Db, scope: CostScope): Promise<OutputReport> {
  const [rows, withoutOutput] = await Promise.all([
    db
      .select({
        project: sql<string | null>`${sessions.project}`,
        commits: sumOf(sessions.commits),
        filesChanged: sumOf(sessions.filesChanged),
        linesAdded: sumOf(sessions.linesAdded),
        linesRemoved: sumOf(sessions.linesRemoved),
        pullRequests: sql`count(distinct link.value ->> 'url')`.mapWith(Number),
      })
      .from(sql`${sessions} ${JOIN_HOST_AND_SOURCE}
        left join jsonb_array_elements(${sessions.pullRequests}) with ordinality as link(value, place) on true`)
      .where(
        and(hasOutput(sessions), sessionMatches(scope), overlaps(sessions.lastEventAt, sessions.lastEventAt, scope)),
      )
      .groupBy(sql`rollup (${sessions.project})`),
    totalOfSessionCosts(db, { ...scope, measure: 'no_output' }),
  ]);
  const linesOf = ({ linesAdded, linesRemoved }: OutputSums): number => linesAdded + linesRemoved;
  return {
    total: rows.flatMap(({ project, ...sums }) => (project === null ? sums : []))[0] ?? NO_SUMS,
    projects: rows
      .flatMap(({ project, ...sums }) => (project === null ? [] : { project, ...sums }))
      .sort((a, b) => linesOf(b) - linesOf(a) || byText(a.project, b.project)),
    withoutOutput,
  };
}
