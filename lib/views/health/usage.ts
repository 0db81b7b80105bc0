// Reads which CLI versions and tools the sessions use, and how often each fails.

import { and, count, countDistinct, desc, inArray, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { toIso } from '@/lib/base/time';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { spendSums } from '@/lib/costs/store/rollups';
import { toolCallsOf } from '@/lib/events/store';
import { IS_OWN_CALL } from '@/lib/sessions/store/tool-calls';
import { type HealthScope, inScope } from './scope';

export const versionUseSchema = z.object({
  version: z.string().nullable(),
  sessions: z.int(),
  hosts: z.int(),
  ended: z.int().describe('The sessions that succeeded, failed or were lost.'),
  failed: z.int().describe('The sessions that failed or were lost.'),
  tokens: costFiguresSchema.shape.tokens,
  lastSeenAt: z.iso.datetime(),
});

export type VersionUse = z.infer<typeof versionUseSchema>;

export const toolUseSchema = z.object({
  tool: z.string(),
  calls: z.int(),
  errors: z.int(),
  p95Ms: z.number().nullable().describe('Null if no call has a known duration.'),
});

export type ToolUse = z.infer<typeof toolUseSchema>;

const MAX_TOOLS = 200;

const countWhere = (condition: SQL): SQL<number> => sql`count(*) filter (where ${condition})`.mapWith(Number);

/** Returns the newest version first. */
export async function loadVersions(db: Db, scope: HealthScope): Promise<VersionUse[]> {
  const rows = await db
    .select({
      version: sessions.version,
      sessions: count(),
      hosts: countDistinct(sessions.hostId),
      ended: countWhere(inArray(sessions.status, ['succeeded', 'failed', 'lost'])),
      failed: countWhere(inArray(sessions.status, ['failed', 'lost'])),
      lastSeenAt: sql`max(${sessions.lastEventAt})`.mapWith(sessions.lastEventAt),
      spend: spendSums(sessions),
    })
    .from(sessions)
    .where(inScope(scope))
    .groupBy(sessions.version);
  return rows
    .map(({ spend, lastSeenAt, ...row }) => ({
      ...row,
      tokens: figuresOf(spend).tokens,
      lastSeenAt: toIso(lastSeenAt),
    }))
    .sort((a, b) => (b.version ?? '').localeCompare(a.version ?? '', 'en', { numeric: true }));
}

/** Returns the most called tool first. */
export function loadTools(db: Db, scope: HealthScope): Promise<ToolUse[]> {
  const calls = toolCallsOf(sessions.id, IS_OWN_CALL);
  return db
    .select({
      tool: sql<string>`call.name`,
      calls: count(),
      errors: countWhere(sql`call.is_error`),
      p95Ms: sql<number | null>`percentile_disc(0.95) within group (order by (call.end_ms - call.start_ms)::float8)`,
    })
    .from(sql`${sessions} cross join lateral ${calls} as call`)
    .where(and(inScope(scope), sql`(call.start_ms is null or call.start_ms >= ${scope.from}::float8)`))
    .groupBy(sql`call.name`)
    .orderBy(desc(count()), sql`call.name`)
    .limit(MAX_TOOLS);
}
