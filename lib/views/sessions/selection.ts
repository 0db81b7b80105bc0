// Picks a page of sessions by their own rows, before the costly joins of a summary are made for them.
import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { JOIN_HOST_AND_SOURCE } from '../filters/sql';

export interface Selection {
  where: SQL | undefined;
  orderBy: SQL[];
  limit: number;
}

export type Hit = Record<'id' | 'project', string>;

const queryFor = (columns: SQL, { where, orderBy, limit }: Selection): SQL => sql`
  select ${columns} from ${sessions} ${JOIN_HOST_AND_SOURCE}
  where ${where ?? sql`true`} order by ${sql.join(orderBy, sql`, `)} limit ${limit}`;

export const loadHits = async (db: Db, selection: Selection): Promise<Hit[]> =>
  db.execute<Hit>(queryFor(sql`${sessions}.id, ${sessions}.project`, selection));

export const isSelected = (selection: Selection): SQL =>
  sql`${sessions.id} = any(array(${queryFor(sql`${sessions}.id`, selection)}))`;
