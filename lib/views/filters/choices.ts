import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/base/collections';
import type { Dimension } from '../dimension';
import { DIMENSIONS, type DimensionPlural } from '../dimensions';

type ChoiceList = Pick<Dimension<string, DimensionPlural | 'versions'>, 'plural' | 'value' | 'hasKeys' | 'choices'>;

/** Sessions can also be filtered by CLI version, which is not a cost dimension. */
const LISTS: ChoiceList[] = [...DIMENSIONS, { plural: 'versions', value: sessions.version }];

export const filterChoicesSchema = z.record(z.enum(LISTS.map(({ plural }) => plural)), z.array(z.string()));

export type FilterChoices = z.infer<typeof filterChoicesSchema>;

/** Values such as branches pile up, so only the latest sessions' are offered. Any other value still works in a URL. */
const RECENT_SESSIONS = 2000;
const MAX_CHOICES = 500;

function recentValues({ plural, hasKeys }: ChoiceList): SQL {
  const column = sql.identifier(plural);
  return hasKeys
    ? sql`select key || '=' || value from recent, jsonb_each_text(${column})`
    : sql`select ${column} from recent`;
}

const choicesOf = (list: ChoiceList): SQL => sql`to_jsonb(array(
  select distinct name from (${list.choices ?? recentValues(list)}) as all_values(name)
  where name is not null limit ${MAX_CHOICES}))`;

const columnsOf = (lists: ChoiceList[], valueOfList: (list: ChoiceList) => SQLWrapper): SQL =>
  sql.join(
    lists.map((list) => sql`${valueOfList(list)} as ${sql.identifier(list.plural)}`),
    sql`, `,
  );

export async function filterChoices(db: Db): Promise<FilterChoices> {
  const fromRecent = LISTS.filter(({ choices }) => !choices);
  // The subqueries keep their tables' names, which the dimensions refer to. `limit 1` avoids a scan of every source.
  const [found] = await db.execute<FilterChoices>(sql`
    with recent as (
      select distinct ${columnsOf(fromRecent, ({ value }) => value)}
      from (select * from ${sessions} order by started_at desc limit ${RECENT_SESSIONS}) as ${sessions}
      cross join lateral (select * from ${sources} where ${sources.id} = ${sessions.sourceId} limit 1) as ${sources}
      left join ${hosts} on ${hosts.id} = ${sessions.hostId}
    )
    select ${columnsOf(LISTS, choicesOf)}`);
  for (const names of Object.values(found ?? {})) names.sort(byText);
  return found as FilterChoices;
}
