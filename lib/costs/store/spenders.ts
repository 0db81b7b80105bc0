import { and, eq, gt, gte, not, or, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { toDollars, toNanos } from '@/lib/base/money';
import { HOUR, toIso } from '@/lib/base/time';
import { QUARTER_MS, quarterOf } from '@/lib/costs/spend';

export interface SessionSpend {
  id: string;
  project: string;
  host: string;
  live: boolean;
  unattended: boolean;
  /** The start of its latest run, or of the session if only a transcript shows it. */
  startedAt: number;
  lastEventAt: number;
  costUsd: number;
  /** What it had spent before that run. For an interactive session, it is the spend from over 12 hours before its last event. */
  earlierUsd: number;
  /** What it has spent since `recentFrom`. */
  recentUsd: number;
  recentFrom: number;
  /** The cost of the run's output tokens, which a stream reports only when a turn ends. */
  lateUsd: number;
  /** The part of `lateUsd` that `recentUsd` includes. */
  recentLateUsd: number;
}

/** An interactive session counts as one piece of work across breaks that are shorter than this. */
export const INTERACTIVE_OPEN_MS = 12 * HOUR;

/** Loads the sessions that are still open and have spent at least `leastUsd`. */
export async function loadOpenSpenders(db: Db, leastUsd: number, now: number): Promise<SessionSpend[]> {
  const recentFrom = quarterOf(now) - QUARTER_MS;
  const { id, project, live, unattended, lastEventAt, costNanos, lastRun } = sessions;
  const isCurrent = sql`${spend.run} = ${lastRun} and (${unattended} or ${spend.quarter} > ${lastEventAt} - ${`${INTERACTIVE_OPEN_MS} milliseconds`}::interval)`;
  const isRecent = sql`${isCurrent} and ${spend.quarter} >= ${toIso(recentFrom)}`;
  const isLate = sql`${isCurrent} and ${lastRun} > 0`;
  const usd = (column: PgColumn, where: SQL | undefined): SQL<number> =>
    sql`coalesce(sum(${column}) filter (where ${where}), 0)`.mapWith((nanos) => toDollars(Number(nanos)));
  const rows = await db
    .select({
      id,
      project,
      host: hosts.name,
      live,
      unattended,
      startedAt: sql`coalesce(${runs.startedAt}, ${sessions.startedAt})`.mapWith(sessions.startedAt),
      lastEventAt,
      costUsd: usd(spend.costNanos, sql`true`),
      earlierUsd: usd(spend.costNanos, sql`not (${isCurrent})`),
      recentUsd: usd(spend.costNanos, isRecent),
      lateUsd: usd(spend.outputNanos, isLate),
      recentLateUsd: usd(spend.outputNanos, and(isRecent, isLate)),
    })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .innerJoin(spend, eq(spend.sessionId, id))
    .leftJoin(runs, and(eq(runs.sessionId, id), eq(runs.number, lastRun)))
    .where(
      and(
        gte(costNanos, toNanos(leastUsd)),
        not(sources.history),
        or(live, and(not(unattended), gt(lastEventAt, now - INTERACTIVE_OPEN_MS))),
      ),
    )
    .groupBy(id, hosts.name, runs.startedAt);

  return rows.map((row) => ({ ...row, recentFrom }));
}
