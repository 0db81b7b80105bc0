// drizzle-kit generates the migrations. They are applied here and not by drizzle, so that a restore can stop at any one
// of them within its own transaction.
import { type SQL, sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import { ownTables } from './backup/tables';
import { DatabaseSetupError, type Db } from './database';
import { MARKER_TABLE } from './postgres-checks';
import { hideFromSupabaseApi } from './supabase';

const SCHEMA_LOCK = 0x72756e76;
const LOG_TABLE = 'runvigil_migrations';

/**
 * Returns the table of applied migrations, if there is one. The first release kept it in the schema `drizzle`, where it
 * stays so that that release still sees a newer database and refuses it. Another program may have a table of that name,
 * so it counts only if our tables are in `public`.
 */
async function findLog(db: Db): Promise<SQL | undefined> {
  const [row] = await db.execute<{ name: string | null }>(sql`
    select coalesce(
      to_regclass(${LOG_TABLE})::text,
      case when current_schema() = 'public' and to_regclass(${MARKER_TABLE}) is not null
        then to_regclass('drizzle.__drizzle_migrations')::text end
    ) as name`);
  return row?.name ? sql.raw(row.name) : undefined;
}

async function createLog(tx: Db): Promise<SQL> {
  const log = sql.raw(LOG_TABLE);
  await tx.execute(sql`create table ${log} (id serial primary key, hash text not null, created_at bigint)`);
  return log;
}

/** drizzle-kit writes `"public".` before some names. Without it they are in the schema that the operator chose. */
const inCurrentSchema = (statement: string): SQL => sql.raw(statement.replaceAll('"public".', ''));

/** Makes other servers that are starting wait until this transaction ends. */
export async function lockSchema(tx: Db): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${SCHEMA_LOCK})`);
}

/**
 * Returns the newest applied migration, or undefined for an empty database. It throws if that migration is not in
 * `known`.
 */
export async function newestMigration(db: Db, known: MigrationMeta[]): Promise<number | undefined> {
  const log = await findLog(db);
  const [applied] = log ? await db.execute(sql`select max(created_at) as newest from ${log}`) : [];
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
  const log = (await findLog(tx)) ?? (await createLog(tx));
  for (const { sql: statements, hash, folderMillis } of migrations) {
    if (folderMillis <= (newest ?? 0)) continue;
    for (const statement of statements) await tx.execute(inCurrentSchema(statement));
    await tx.execute(sql`insert into ${log} (hash, created_at) values (${hash}, ${folderMillis})`);
  }
  await hideFromSupabaseApi(tx, [LOG_TABLE, ...(await ownTables(tx, migrations))]);
}

export async function dropMigrationLog(tx: Db): Promise<void> {
  const log = await findLog(tx);
  if (log) await tx.execute(sql`drop table ${log}`);
}

export function migrate(db: Db, migrations: MigrationMeta[]): Promise<void> {
  return db.transaction(async (tx) => {
    await lockSchema(tx);
    await applyMigrations(tx, migrations);
  });
}
