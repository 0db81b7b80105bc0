import { sql } from 'drizzle-orm';
import type { Db } from './database';

/** Returns the `NOTIFY` channel of this installation. Channels belong to the database, so each schema needs its own. */
export async function channelName(db: Db): Promise<string> {
  const [row] = await db.execute<{ name: string }>(
    sql`select 'runvigil' || case current_schema() when 'public' then '' else '_' || md5(current_schema()) end as name`,
  );
  return row?.name as string;
}
