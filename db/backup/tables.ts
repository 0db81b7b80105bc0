// The list of tables is read from the database, because a backup may have an older schema than this release.
import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import type { Db } from '../database';

/** Returns the existing tables that our migrations created, each after the tables that it refers to. */
export async function ownTables(db: Db, migrations: MigrationMeta[]): Promise<string[]> {
  const created = migrations.flatMap((one) => one.sql.flatMap((text) => text.match(/(?<=CREATE TABLE ")\w+/g) ?? []));
  const tables = await db.execute<{ name: string; parents: string[] }>(sql`
    select name, to_jsonb(array(
      select confrelid::regclass::text from pg_constraint
      where contype = 'f' and conrelid = to_regclass(name) and confrelid <> conrelid)) as parents
    from unnest(${sql.param([...new Set(created)])}::text[]) as name where to_regclass(name) is not null`);
  const ordered = new Set<string>();
  const visit = (name: string): void => {
    for (const parent of tables.find((table) => table.name === name)?.parents ?? []) visit(parent);
    ordered.add(name);
  };
  for (const { name } of tables) visit(name);
  return [...ordered];
}
