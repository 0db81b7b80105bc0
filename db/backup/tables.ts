// A backup may be of an older schema than this release's, so the tables are those that the database has.
import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import type { Db } from '../database';

/** Those that any of our migrations makes, each after the tables that it refers to. */
export async function ownTables(db: Db, migrations: MigrationMeta[]): Promise<string[]> {
  const made = migrations.flatMap((one) => one.sql.flatMap((text) => text.match(/(?<=CREATE TABLE ")\w+/g) ?? []));
  const tables = await db.execute<{ name: string; parents: string[] }>(sql`
    select name, to_jsonb(array(
      select confrelid::regclass::text from pg_constraint
      where contype = 'f' and conrelid = to_regclass(name) and confrelid <> conrelid)) as parents
    from unnest(${sql.param([...new Set(made)])}::text[]) as name where to_regclass(name) is not null`);
  const ordered = new Set<string>();
  const place = (name: string): void => {
    for (const parent of tables.find((table) => table.name === name)?.parents ?? []) place(parent);
    ordered.add(name);
  };
  for (const { name } of tables) place(name);
  return [...ordered];
}
