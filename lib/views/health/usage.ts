// What the fleet runs and calls, and how well that goes.
import { and, count, countDistinct, desc, eq, gte, inArray, isNull, or, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { toIso } from '@/lib/base/time';
import { type CostFigures, figuresOf } from '@/lib/costs/figures';
import { spendSums } from '@/lib/costs/store/rollups';
import { IS_OWN_CALL } from '@/lib/sessions/store/tool-calls';
import { type HealthScope, inScope } from './scope';

export interface VersionUse {
  version: string | null;
  sessions: number;
  hosts: number;
  /** Those that succeeded, failed or were lost, and of these the last two. */
  ended: number;
  failed: number;
  tokens: CostFigures['tokens'];
  lastSeenAt: string;
}

export interface ToolUse {
  tool: string;
  calls: number;
  errors: number;
  /** Null where no call has known times. */
  p95Ms: number | null;
}

const MAX_TOOLS = 200;

const countWhere = (condition: SQL): SQL<number> => sql`count(*) filter (where ${condition})`.mapWith(Number);

/** Newest release first. */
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

/** Most called first. */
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
