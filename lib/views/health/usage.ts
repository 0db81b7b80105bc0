// Reads which CLI versions and tools the sessions use, and how often each fails.

import { and, count, countDistinct, desc, eq, gte, inArray, isNull, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { toIso } from '@/lib/base/time';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { spendSums } from '@/lib/costs/store/rollups';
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
  const duration = sql`(extract(epoch from ${toolCalls.endedAt} - ${toolCalls.startedAt}) * 1000)::float8`;
  return db
    .select({
      tool: sql<string>`${toolCalls.name}`,
      calls: count(),
      errors: countWhere(sql`${toolCalls.isError}`),
      p95Ms: sql<number | null>`percentile_disc(0.95) within group (order by ${duration})`,
    })
    .from(sessions)
    .innerJoin(toolCalls, eq(toolCalls.sessionId, sessions.id))
    .where(and(inScope(scope), IS_OWN_CALL, or(isNull(toolCalls.startedAt), gte(toolCalls.startedAt, scope.from))))
    .groupBy(toolCalls.name)
    .orderBy(desc(count()), toolCalls.name)
    .limit(MAX_TOOLS);
}
