import { and, eq, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { runs, sessions } from '@/db/schema/sessions';
import type { CostFigures } from '@/lib/costs/figures';
import { JOIN_HOST_AND_SOURCE } from '../dimensions';
import { HAS_ENDED, OUTCOME } from './outcomes';
import { type CostScope, isActiveIn, overlaps } from './scope';
import { totalOfSpenders } from './spenders';

/** The unattended runs that succeeded, failed or were lost in a range, with what such runs spent in it. */
export interface EndedRuns extends CostFigures {
  ended: number;
  succeeded: number;
}

/** They are counted apart from their spend, since a run that fails at once has none. */
export async function loadEndedRuns(db: Db, scope: CostScope): Promise<EndedRuns> {
  const endedAt = sql`coalesce(${runs.lastEventAt}, ${sessions.lastEventAt})`;
  const [spent, [counts = { ended: 0, succeeded: 0 }]] = await Promise.all([
    totalOfSpenders(db, { ...scope, measure: 'ended' }),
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
