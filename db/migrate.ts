// drizzle-kit generates the migrations. They are applied here and not by drizzle, so that a restore can stop at any one
// of them within its own transaction.
import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import { DatabaseSetupError, type Db } from './database';

const SCHEMA_LOCK = 0x72756e76;
const APPLIED = sql.raw('drizzle.__drizzle_migrations');

/** Makes other servers that are starting wait until this transaction ends. */
export async function lockSchema(tx: Db): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${SCHEMA_LOCK})`);
}

/**
 * Returns the newest applied migration, or undefined for an empty database. It throws if that migration is not in
 * `known`.
 */
export async function newestMigration(db: Db, known: MigrationMeta[]): Promise<number | undefined> {
  const [table] = await db.execute(sql`select to_regclass('${APPLIED}') as name`);
  const [applied] = table?.name ? await db.execute(sql`select max(created_at) as newest from ${APPLIED}`) : [];
  const newest = applied?.newest ? Number(applied.newest) : undefined;
  if (newest !== undefined && known.every(({ folderMillis }) => folderMillis < newest))
    throw new DatabaseSetupError('The database was written by a newer Runvigil. Upgrade this one to open it.');
  if (newest !== undefined && !known.some(({ folderMillis }) => folderMillis === newest))
    throw new DatabaseSetupError(
      'The database was written by an unreleased build of Runvigil, which this one cannot open.',
    );
  return newest;
}

export async function applyMigrations(tx: Db, migrations: MigrationMeta[]): Promise<void> {
  const newest = await newestMigration(tx, migrations);
  if (newest === undefined) {
    await tx.execute(sql`create schema if not exists drizzle`);
    await tx.execute(
      sql`create table if not exists ${APPLIED} (id serial primary key, hash text not null, created_at bigint)`,
    );
  }
  for (const { sql: statements, hash, folderMillis } of migrations) {
    if (folderMillis <= (newest ?? 0)) continue;
    for (const statement of statements) await tx.execute(sql.raw(statement));
    await tx.execute(sql`insert into ${APPLIED} (hash, created_at) values (${hash}, ${folderMillis})`);
  }
}

export async function dropMigrationLog(tx: Db): Promise<void> {
  await tx.execute(sql`drop table if exists ${APPLIED}`);
}

export function migrate(db: Db, migrations: MigrationMeta[]): Promise<void> {
  return db.transaction(async (tx) => {
    await lockSchema(tx);
    await applyMigrations(tx, migrations);
  });
}
