import { and, eq, gt, gte, not, or, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { toDollars, toNanos } from '@/lib/base/money';
import { HOUR, toIso } from '@/lib/base/time';
import { QUARTER_MS, quarterOf } from '@/lib/costs/spend';
import type { Settings } from '@/lib/settings/settings';
import { rulesFrom, settingOf } from '../rules/in-force';
import type { Sited } from './condition';
import { INTERACTIVE_OPEN_MS, runaway, SHORTEST_PACE_MS } from './of-spend';

/** Looks only at sessions that have spent enough to break some project's rule. */
export async function ofRunaways(tx: Db, settings: Settings, now: number): Promise<Sited[]> {
  const rulesOf = rulesFrom(settings);
  const rules = [null, ...settings.projectsWith(settingOf('runaway'))].map((project) => rulesOf(project).runaway);
  const leastUsd = Math.min(
    ...rules.flatMap(({ sessionUsd, usdPerHour }) => [sessionUsd, (usdPerHour * SHORTEST_PACE_MS) / HOUR]),
  );
  const recentFrom = quarterOf(now) - QUARTER_MS;
  const { id, project, live, unattended, lastEventAt, costNanos, lastRun } = sessions;
  const isCurrent = sql`${spend.run} = ${lastRun} and (${unattended} or ${spend.quarter} > ${lastEventAt} - ${`${INTERACTIVE_OPEN_MS} milliseconds`}::interval)`;
  const isRecent = sql`${isCurrent} and ${spend.quarter} >= ${toIso(recentFrom)}`;
  const isLate = sql`${isCurrent} and ${lastRun} > 0`;
  const dollars = (column: PgColumn, where: SQL | undefined): SQL<number> =>
    sql`coalesce(sum(${column}) filter (where ${where}), 0)`.mapWith((nanos) => toDollars(Number(nanos)));
  const rows = await tx
    .select({
      id,
      project,
      host: hosts.name,
      live,
      unattended,
      startedAt: sql`coalesce(${runs.startedAt}, ${sessions.startedAt})`.mapWith(sessions.startedAt),
      lastEventAt,
      costUsd: dollars(spend.costNanos, sql`true`),
      earlierUsd: dollars(spend.costNanos, sql`not (${isCurrent})`),
      recentUsd: dollars(spend.costNanos, isRecent),
      lateUsd: dollars(spend.outputNanos, isLate),
      recentLateUsd: dollars(spend.outputNanos, and(isRecent, isLate)),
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

  return rows.flatMap(({ project, host, ...row }) =>
    runaway({ ...row, recentFrom }, rulesOf(project).runaway, now).map((trouble) => ({
      ...trouble,
      subject: row.id,
      sessionId: row.id,
      project,
      host,
    })),
  );
}
