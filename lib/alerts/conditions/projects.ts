// These rules read weeks of a project, which is too much for every second. What they find is kept for the review.
import { sql } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { projectTroubles } from '@/db/schema/alerts';
import { sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import { DAY, toIso } from '@/lib/base/time';
import { BUDGET, budgetOf } from '@/lib/costs/budgets/budget';
import { loadOutlook } from '@/lib/costs/budgets/forecast';
import { countStale } from '@/lib/costs/store/reprice';
import { loadSettings } from '@/lib/settings/store';
import { SPEND_WITH_RUNS } from '@/lib/views/costs/outcomes';
import { rulesFrom } from '../rules/in-force';
import type { Sited } from './condition';
import { budgets, type CacheHistory, cacheDrop, type ProjectTrouble, RECENT_CACHE_MS } from './of-spend';

const RECENT_RUNS = 20;
const BASELINE_MS = 14 * DAY;

async function loadCacheHistories(db: Db, now: number): Promise<Map<string, CacheHistory>> {
  const recentFrom = toIso(now - RECENT_CACHE_MS);
  const rows = await db.execute<{ project: string; isRecent: boolean; use: CacheHistory['recent'] }>(sql`
    select project, is_recent as "isRecent", jsonb_build_object(
      'runs', count(*), 'promptTokens', sum(prompt), 'cacheRead', sum(cache_read), 'hasLive', not bool_and(history),
      'versions', coalesce(jsonb_agg(distinct version) filter (where version is not null), '[]'),
      'from', extract(epoch from min(first_at)) * 1000, 'lastAt', extract(epoch from max(last_at)) * 1000
    ) as use
    from (
      select *, row_number() over (partition by project order by last_at desc, last_event_at desc) as place
      from (
        select ${spend.project}, ${spend.quarter} > ${recentFrom} as is_recent, ${sources.history},
          coalesce(${runs.version}, ${sessions.version}) as version, ${sessions.lastEventAt},
          min(${spend.quarter}) as first_at, max(${spend.quarter}) as last_at, sum(${spend.cacheRead}) as cache_read,
          sum(${spend.input} + ${spend.cacheRead} + ${spend.cacheWrite}) as prompt
        from ${SPEND_WITH_RUNS}
        where ${spend.quarter} > ${toIso(now - RECENT_CACHE_MS - BASELINE_MS)} and ${spend.quarter} <= ${toIso(now)}
        group by 1, 2, 3, 4, 5, ${spend.sessionId}, ${spend.run}
      ) as by_run
      where prompt > 0
    ) as used
    where not is_recent or place <= ${RECENT_RUNS}
    group by 1, 2`);
  const histories = new Map<string, CacheHistory>();
  for (const [project, parts] of groupBy(rows, (row) => row.project)) {
    const [recent, baseline] = [true, false].map((wanted) => parts.find(({ isRecent }) => isRecent === wanted)?.use);
    if (recent && baseline) histories.set(project, { recent, baseline });
  }
  return histories;
}

/** It waits while sessions are being booked again, when sums are neither the old nor the new. */
export async function reviewProjects(db: Db, now: number): Promise<void> {
  const settings = await loadSettings(db);
  if ((await countStale(db, settings)) > 0) return;
  const rulesOf = rulesFrom(settings);
  const found: { project: string; trouble: ProjectTrouble }[] = [];
  const note = (project: string, troubles: ProjectTrouble[]): void =>
    void found.push(...troubles.map((trouble) => ({ project, trouble })));

  for (const project of settings.projectsWith(BUDGET)) {
    const budget = budgetOf(settings, project);
    if (budget)
      note(project, budgets(budget, await loadOutlook(db, project, budget.timeZone, now), rulesOf(project).budget));
  }
  for (const [project, history] of await loadCacheHistories(db, now))
    note(project, cacheDrop(history, rulesOf(project).cache_drop));

  await db.transaction(async (tx) => {
    await tx.execute(sql`lock table ${projectTroubles} in exclusive mode`);
    await tx.delete(projectTroubles);
    await insertRows(tx, projectTroubles, found);
  });
}

export async function ofProjects(tx: Db, now: number): Promise<Sited[]> {
  const rows = await tx.select().from(projectTroubles);
  return rows
    .map(({ project, trouble }) => ({ ...(trouble as ProjectTrouble), project, sessionId: null, host: null }))
    .filter(({ until }) => until == null || until > now);
}
