// SQL for the user that a host, a token, a source or a session belongs to. It finds removed users too, so that what they
// spent stays under their name.
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { users } from '@/db/schema/access';
import { PLACEHOLDER_EMAIL } from './users';

export const personSchema = z.object({
  id: z.string().describe('The id of the user.'),
  name: z.string(),
  key: z.string().describe('The value of the `person` filter: their email address.'),
});

export type Person = z.infer<typeof personSchema>;

/** Two people can have one name, so reports use the address. The first admin may have none yet. */
const KEY = sql.raw(`case when person.email = '${PLACEHOLDER_EMAIL}' then person.name else person.email end`);

export const personKeyOf = (userId: SQLWrapper): SQL<string | null> =>
  sql`case when ${userId} is not null then (select ${KEY} from ${users} as person where person.id = ${userId}) end`;

export const personOf = (userId: SQLWrapper): SQL<Person | null> => sql`(
  select jsonb_build_object('id', person.id, 'name', coalesce(nullif(person.name, ''), person.email), 'key', ${KEY})
  from ${users} as person where person.id = ${userId})`;

export const userIdsWithKey = (key: string): SQL => sql`array(select id from ${users} as person where ${KEY} = ${key})`;

export async function loadPersonKey(db: Db, userId: string): Promise<string | undefined> {
  const [row] = await db.execute<{ key: string }>(sql`select ${personKeyOf(sql`${userId}::text`)} as key`);
  return row?.key;
}
