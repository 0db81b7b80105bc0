import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { dailyRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/base/collections';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';

export const filterChoicesSchema = z.record(
  z.enum(['projects', 'hosts', 'users', 'models', 'versions', 'branches', 'labels']),
  z.array(z.string()),
);

export type FilterChoices = z.infer<typeof filterChoicesSchema>;

/** Branches and labels have no end, so only those of the latest sessions are offered. Any other works in a link. */
const RECENT_SESSIONS = 2000;
const MAX_CHOICES = 500;

const distinct = (values: SQL): SQL => sql`to_jsonb(array(
  select distinct name from (${values}) as all_values(name) where name is not null limit ${MAX_CHOICES}))`;

export async function filterChoices(db: Db): Promise<FilterChoices> {
  // The inner limit keeps Postgres from reading every source.
  const [found] = await db.execute<FilterChoices>(sql`
    with recent as (
      select * from (select source_id, version, branch from ${sessions} order by started_at desc limit ${RECENT_SESSIONS}) as latest,
        lateral (select user_name, labels from ${sources} where ${sources.id} = latest.source_id limit 1) as source
    )
    select ${distinct(PROJECTS_IN_USE)} as projects,
      ${distinct(sql`select name from ${hosts}`)} as hosts,
      ${distinct(sql`select model from ${dailyRollups}`)} as models,
      ${distinct(sql`select user_name from recent`)} as users,
      ${distinct(sql`select version from recent`)} as versions,
      ${distinct(sql`select branch from recent`)} as branches,
      ${distinct(sql`select key || '=' || value from recent, jsonb_each_text(labels)`)} as labels`);
  for (const names of Object.values(found ?? {})) names.sort(byText);
  return found as FilterChoices;
}
