// The cost review has the figures that rollups cannot give: wasted spend, and the sizes of fresh and resumed contexts.

import { and, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { mayHaveWaste, sessions } from '@/db/schema/sessions';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { NO_SPEND } from '@/lib/costs/spend';
import { spendSums } from '@/lib/costs/store/rollups';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';
import { JOIN_HOST_AND_SOURCE } from '../filters/sql';
import { WASTES } from './measures';
import { SPEND_WITH_RUNS, WASTE } from './outcomes';
import { type CostScope, inScope, isActiveIn } from './scope';

const contextSizesSchema = z.object({
  project: z.string(),
  freshTokens: z.number().nullable().describe('The median size of the first request of a session.'),
  resumedTokens: z.number().nullable().describe('The median size of the largest request that starts a later turn.'),
});

export type ContextSizes = z.infer<typeof contextSizesSchema>;

export const costReviewSchema = z.object({
  waste: z
    .record(z.enum(WASTES), costFiguresSchema.extend({ sessions: z.int() }))
    .describe('The spend of unattended runs that failed, were lost or looped.'),
  contexts: z.array(contextSizesSchema).describe('Context sizes in the latest 200 sessions of each project.'),
});

export type CostReview = z.infer<typeof costReviewSchema>;

const LATEST_SESSIONS = 200;

async function loadWaste(db: Db, scope: CostScope): Promise<CostReview['waste']> {
  const rows = await db
    .select({
      waste: sql`${WASTE}`,
      sessions: sql`count(distinct ${qualified(spend.sessionId)})`.mapWith(Number),
      ...spendSums(spend),
    })
    .from(SPEND_WITH_RUNS)
    .where(and(inScope(spend, scope), mayHaveWaste(sessions), sql`${WASTE} is not null`))
    .groupBy(sql`1`);
  const entries = WASTES.map((waste) => {
    const row = rows.find((one) => one.waste === waste);
    return [waste, { ...figuresOf(row ?? NO_SPEND), sessions: row?.sessions ?? 0 }];
  });
  return Object.fromEntries(entries);
}

const median = (column: string): SQL<number | null> =>
  sql`percentile_disc(0.5) within group (order by ${sql.identifier(column)})::float8`;

function loadContextSizes(db: Db, scope: CostScope): Promise<ContextSizes[]> {
  return db
    .select({
      project: sql<string>`used.name`,
      freshTokens: median('fresh_tokens'),
      resumedTokens: median('resumed_tokens'),
    })
    .from(sql`${PROJECTS_IN_USE} as used, lateral (
      select fresh_tokens, resumed_tokens from ${sessions} ${JOIN_HOST_AND_SOURCE}
      where ${and(sql`${sessions.project} = used.name`, isActiveIn(scope))}
      order by ${sessions.lastEventAt} desc limit ${LATEST_SESSIONS}
    ) as latest`)
    .groupBy(sql`1`);
}

export async function costReview(db: Db, scope: CostScope): Promise<CostReview> {
  const [waste, contexts] = await Promise.all([loadWaste(db, scope), loadContextSizes(db, scope)]);
  return { waste, contexts };
}
