// Where the API pushed back: retries, and usage windows.
import { and, count, desc, eq, gte, isNull, max, or, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { events } from '@/db/schema/events';
import { usageWindows } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { DAY, HOUR, toIso } from '@/lib/base/time';
import { type HealthScope, inProject } from './scope';

export interface Retries {
  bucketMs: number;
  /** Buckets begin at the start of the range. `httpStatus` is null for a connection that failed. */
  counts: { at: string; httpStatus: number | null; retries: number }[];
}

export interface WindowUse {
  window: string;
  resetsAt: string;
  utilization: number | null;
  blocked: boolean;
  hosts: string[];
  lastSeenAt: string;
}

const MAX_WINDOWS = 50;

export async function loadRetries(db: Db, scope: HealthScope): Promise<Retries> {
  const bucketMs = scope.now - scope.from <= 2 * DAY ? HOUR : scope.now - scope.from <= 14 * DAY ? 6 * HOUR : DAY;
  const rows = await db
    .select({
      at: sql`date_bin(${`${bucketMs} milliseconds`}::interval, ${events.at}, ${toIso(scope.from)}::timestamptz)`.mapWith(
        events.at,
      ),
      httpStatus: sql<number | null>`(${events.record} -> 'meta' ->> 'httpStatus')::float8`,
      retries: count(),
    })
    .from(events)
    .innerJoin(sessions, eq(sessions.id, events.sessionId))
    .where(
      and(
        sql`${events.kind} = 'retry'`,
        gte(events.at, scope.from),
        inProject(scope),
        // A transcript records the same retries again, under keys of its own.
        or(isNull(sessions.initKey), sql`${events.record} ->> 'origin' = 'stream'`),
      ),
    )
    .groupBy(sql`1`, sql`2`)
    .orderBy(sql`1`, sql`2`);
  return { bucketMs, counts: rows.map((row) => ({ ...row, at: toIso(row.at) })) };
}

/** Latest reset first. */
export async function loadWindows(db: Db, scope: HealthScope): Promise<WindowUse[]> {
  const rows = await db
    .select({
      window: usageWindows.name,
      resetsAt: usageWindows.resetsAt,
      utilization: max(usageWindows.utilization),
      blocked: sql<boolean>`bool_or(${usageWindows.blocked})`,
      hosts: sql<string[]>`jsonb_agg(distinct ${hosts.name})`,
      lastSeenAt: sql`max(${usageWindows.at})`.mapWith(usageWindows.at),
    })
    .from(usageWindows)
    .innerJoin(sessions, eq(sessions.id, usageWindows.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(and(gte(usageWindows.resetsAt, scope.from), inProject(scope)))
    .groupBy(usageWindows.resetsAt, usageWindows.name)
    .orderBy(desc(usageWindows.resetsAt))
    .limit(MAX_WINDOWS);
  return rows.map((row) => ({ ...row, resetsAt: toIso(row.resetsAt), lastSeenAt: toIso(row.lastSeenAt) }));
}
