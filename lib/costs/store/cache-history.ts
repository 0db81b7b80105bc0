import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import { DAY, toIso } from '@/lib/base/time';

export interface CacheUse {
  runs: number;
  promptTokens: number;
  cacheRead: number;
  versions: string[];
}

export interface CacheHistory {
  recent: CacheUse & { from: number; lastAt: number; hasLive: boolean };
  baseline: CacheUse;
}

export const RECENT_CACHE_MS = DAY;
const RECENT_RUNS = 20;
const BASELINE_MS = 14 * DAY;

/** Loads, by project, the cache use of its latest runs and of the two weeks before them. */
export async function loadCacheHistories(db: Db, now: number): Promise<Map<string, CacheHistory>> {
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
        from ${spend} join ${sessions} on ${sessions.id} = ${spend.sessionId} join ${sources} on ${sources.id} = ${sessions.sourceId}
          left join ${runs} on ${runs.sessionId} = ${spend.sessionId} and ${runs.number} = ${spend.run}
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
