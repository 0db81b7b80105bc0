import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/group';

export type FilterChoices = Record<
  'projects' | 'hosts' | 'users' | 'models' | 'versions' | 'branches' | 'labels',
  string[]
>;

/** Branches and labels have no end, so only those of the latest sessions are offered. Any other works in a link. */
const RECENT_SESSIONS = 2000;
const MAX_CHOICES = 500;

/** Steps through the index from one name to the next, rather than reading every session. */
const PROJECTS = sql`with recursive next(name) as (
  select min(project) from ${sessions}
  union all select (select min(project) from ${sessions} where project > name) from next where name is not null
) select name from next`;

export async function filterChoices(db: Db): Promise<FilterChoices> {
  const distinct = async (values: SQL): Promise<string[]> => {
    const rows = await db.execute<{ name: string }>(
      sql`select distinct name from (${values}) as all_values(name) where name is not null limit ${MAX_CHOICES}`,
    );
    return rows.map(({ name }) => name).sort(byText);
  };
  // The inner limit keeps Postgres from reading every source.
  const recent = sql`(select source_id, version, branch from ${sessions} order by started_at desc limit ${RECENT_SESSIONS}) as recent,
    lateral (select user_name, labels from ${sources} where ${sources.id} = recent.source_id limit 1) as source`;
  return {
    projects: await distinct(PROJECTS),
    hosts: await distinct(sql`select name from ${hosts}`),
    models: await distinct(sql`select model from ${spendRollups}`),
    users: await distinct(sql`select user_name from ${recent}`),
    versions: await distinct(sql`select version from ${recent}`),
    branches: await distinct(sql`select branch from ${recent}`),
    labels: await distinct(sql`select key || '=' || value from ${recent}, jsonb_each_text(labels)`),
  };
}
