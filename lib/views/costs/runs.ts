import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { runs, sessions } from '@/db/schema/sessions';
import { costFiguresSchema } from '@/lib/costs/figures';
import { JOIN_HOST_AND_SOURCE } from '../filters/sql';
import { HAS_ENDED, OUTCOME } from './outcomes';
import { type CostScope, isActiveIn, overlaps } from './scope';
import { totalOfSessionCosts } from './session-costs';

/** The cost figures are what unattended runs that have ended spent within the range. */
export const endedRunsSchema = costFiguresSchema.extend({
  ended: z.int().describe('The unattended runs that succeeded, failed or were lost in the range.'),
  succeeded: z.int(),
});

export type EndedRuns = z.infer<typeof endedRunsSchema>;

/** Runs are counted in their own query, because a run that fails at once has no row of spend. */
export async function loadEndedRuns(db: Db, scope: CostScope): Promise<EndedRuns> {
  const endedAt = sql`coalesce(${runs.lastEventAt}, ${sessions.lastEventAt})`;
  const [spent, [counts = { ended: 0, succeeded: 0 }]] = await Promise.all([
    totalOfSessionCosts(db, { ...scope, measure: 'ended' }),
    db
      .select({
        ended: sql`count(*)`.mapWith(Number),
        succeeded: sql`count(*) filter (where ${OUTCOME} = 'succeeded')`.mapWith(Number),
      })
      .from(sql`${sessions} ${JOIN_HOST_AND_SOURCE} left join ${runs} on ${eq(runs.sessionId, sessions.id)}`)
      .where(and(isActiveIn(scope), overlaps(endedAt, endedAt, scope), HAS_ENDED)),
  ]);
  return { ...spent, ...counts };
}
