import { and, eq, gt, gte, not, or, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { toDollars, toNanos } from '@/lib/costs/money';
import { QUARTER_MS, quarterOf } from '@/lib/costs/spend';
import type { Settings } from '@/lib/settings/settings';
import { HOUR, toIso } from '@/lib/time';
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
  const { id, project, live, unattended, startedAt, lastEventAt, costNanos } = sessions;
  const recentNanos =
    sql`(select coalesce(sum(${spend.costNanos}), 0) from ${spend} where ${spend.sessionId} = ${id} and ${spend.quarter} >= ${toIso(recentFrom)})`.mapWith(
      Number,
    );
  const rows = await tx
    .select({ id, project, live, unattended, startedAt, lastEventAt, costNanos, recentNanos, host: hosts.name })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(
      and(
        gte(costNanos, toNanos(leastUsd)),
        not(sources.history),
        or(live, and(not(unattended), gt(lastEventAt, now - INTERACTIVE_OPEN_MS))),
      ),
    );

  return rows.flatMap(({ project, host, ...row }) => {
    const spender = { ...row, costUsd: toDollars(row.costNanos), recentUsd: toDollars(row.recentNanos), recentFrom };
    return runaway(spender, rulesOf(project).runaway, now).map((trouble) => ({
      ...trouble,
      subject: row.id,
      sessionId: row.id,
      project,
      host,
    }));
  });
}
