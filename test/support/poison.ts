import { sql } from 'drizzle-orm';
import { onTestFinished } from 'vitest';

/** Makes the database refuse the rows of a table that match a condition. Returns a function that ends it. */
export async function refuseRows(db, table, condition, code = 'P0001') {
  await db.execute(
    sql.raw(`create or replace function refuse() returns trigger language plpgsql as $$
      begin raise 'refused by a test' using errcode = tg_argv[0]; end $$`),
  );
  await db.execute(
    sql.raw(`create trigger refuse before insert or update on ${table} for each row when (${condition})
      execute function refuse('${code}')`),
  );
  const end = () => db.execute(sql.raw(`drop trigger if exists refuse on ${table}`));
  onTestFinished(end);
  return end;
}

export const damageState = (db, id) => db.execute(sql`update session_states set state = '{}' where session_id = ${id}`);
