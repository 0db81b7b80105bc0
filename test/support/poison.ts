import { sql } from 'drizzle-orm';
import { onTestFinished } from 'vitest';
import { hashOf } from '@/db/chunks';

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

/** Refuses events, whether they are written as rows or in chunks. With a `key`, only that event is refused. */
export async function refuseEvents(db, { where = 'true', key, code } = {}) {
  const ends = [
    await refuseRows(db, 'events', key ? `new.key = '${key}'` : where, code),
    await refuseRows(db, 'event_chunks', key ? `${hashOf(key)} = any(new.hashes)` : where, code),
  ];
  return () => Promise.all(ends.map((end) => end()));
}

export const damageState = (db, id) => db.execute(sql`update session_states set state = '{}' where session_id = ${id}`);
