// Reads how often requests to the model's API were retried, and how much of each usage window was used.

import { and, count, desc, eq, gte, isNull, max, or, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { usageWindows } from '@/db/schema/health';
import { hosts, sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { DAY, HOUR, toIso } from '@/lib/base/time';
import { formatsWith } from '@/lib/events/capabilities';
import { retryEvents } from '@/lib/events/store';
import { type HealthScope, inProject } from './scope';

export const retriesSchema = z.object({
  bucketMs: z.int().describe('The length of a bucket. The first one begins at the start of the range.'),
  counts: z.array(
    z.object({
      at: z.iso.datetime(),
      httpStatus: z.int().nullable().describe('Null for a connection that failed.'),
      retries: z.int(),
    }),
  ),
});

export type Retries = z.infer<typeof retriesSchema>;

export const windowUseSchema = z.object({
  window: z.string(),
  resetsAt: z.iso.datetime(),
  utilization: z.number().nullable().describe('The highest share of the limit that any host reported, where 1 is all.'),
  blocked: z.boolean(),
  hosts: z.array(z.string()),
  users: z.array(z.string()).describe('The users whose sessions reported it.'),
  lastSeenAt: z.iso.datetime(),
});

export type WindowUse = z.infer<typeof windowUseSchema>;

const MAX_WINDOWS = 50;

export async function loadRetries(db: Db, scope: HealthScope): Promise<Retries> {
  const bucketMs = scope.now - scope.from <= 2 * DAY ? HOUR : scope.now - scope.from <= 14 * DAY ? 6 * HOUR : DAY;
  const rows = await db
    .select({
      at: sql`date_bin(${`${bucketMs} milliseconds`}::interval, retry.at, ${toIso(scope.from)}::timestamptz)`.mapWith(
        sessions.startedAt,
      ),
      httpStatus: sql<number | null>`retry.http_status`,
      retries: count(),
    })
    .from(sql`${retryEvents({ from: scope.from })} as retry join ${sessions} on ${sessions.id} = retry.session_id`)
    .where(
      and(
        inProject(scope),
        // Where a session has a stream, its transcript would count the same retries again.
        or(isNull(sessions.initKey), sql`retry.format in ${formatsWith('reportsRetries')}`),
      ),
    )
    .groupBy(sql`1`, sql`2`)
    .orderBy(sql`1`, sql`2`);
  return { bucketMs, counts: rows.map((row) => ({ ...row, at: toIso(row.at) })) };
}

/** The CLI names no account. Two accounts can share a 5-hour reset, but seldom a weekly one too, so that tells them apart. */
const ACCOUNT = sql`(select min(weekly.resets_at) from ${usageWindows} as weekly
  where weekly.session_id = ${usageWindows.sessionId} and weekly.name = 'seven_day' and weekly.resets_at >= ${usageWindows.resetsAt})`;

/** Returns the window with the latest reset first. */
export async function loadWindows(db: Db, scope: HealthScope): Promise<WindowUse[]> {
  const rows = await db
    .select({
      window: usageWindows.name,
      resetsAt: usageWindows.resetsAt,
      utilization: max(usageWindows.utilization),
      blocked: sql<boolean>`bool_or(${usageWindows.blocked})`,
      hosts: sql<string[]>`jsonb_agg(distinct ${hosts.name})`,
      users: sql<
        string[]
      >`coalesce(jsonb_agg(distinct ${sources.user}) filter (where ${sources.user} is not null), '[]')`,
      lastSeenAt: sql`max(${usageWindows.at})`.mapWith(usageWindows.at),
    })
    .from(usageWindows)
    .innerJoin(sessions, eq(sessions.id, usageWindows.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(and(gte(usageWindows.resetsAt, scope.from), inProject(scope)))
    .groupBy(usageWindows.resetsAt, usageWindows.name, ACCOUNT)
    .orderBy(desc(usageWindows.resetsAt))
    .limit(MAX_WINDOWS);
  return rows.map((row) => ({ ...row, resetsAt: toIso(row.resetsAt), lastSeenAt: toIso(row.lastSeenAt) }));
}
