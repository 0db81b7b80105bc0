import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import { DatabaseSetupError, type Db } from '../database';
import { applyMigrations, forgetMigrations, lockSchema, newestMigration } from '../migrate';
import { BackupError, type Header, readBackup, tooNew } from './format';
import { ownTables } from './tables';

/** A first start alone makes none of these. */
const SIGNS_OF_USE = ['sessions', 'settings', 'channels', 'accounts', 'invitations'];

export function refuseIfUnknown({ migration }: Header, migrations: MigrationMeta[]): void {
  if (migrations.every(({ folderMillis }) => folderMillis < migration)) throw tooNew();
  if (!migrations.some(({ folderMillis }) => folderMillis === migration))
    throw new BackupError('It is from an unreleased build of Runvigil, which this one cannot read.');
}

async function isInUse(tx: Db, tables: string[]): Promise<boolean> {
  for (const table of SIGNS_OF_USE.filter((name) => tables.includes(name)))
    if ((await tx.execute(sql`select from ${sql.identifier(table)} limit 1`)).length > 0) return true;
  return false;
}

async function refuseIfServed(tx: Db): Promise<void> {
  const others = await tx.execute(sql`select from pg_stat_activity
    where datname = current_database() and application_name = 'runvigil' and query ilike 'listen %'`);
  if (others.length > 0) throw new BackupError('A server is running on the database. Stop it first.');
}

async function continueSequences(tx: Db, tables: string[]): Promise<void> {
  const columns = await tx.execute<{ table: string; column: string }>(sql`
    select attrelid::regclass::text as table, attname as column from pg_attribute
    where attidentity <> '' and attrelid::regclass::text = any(${sql.param(tables)}::text[])`);
  for (const { table, column } of columns) {
    await tx.execute(sql`select setval(pg_get_serial_sequence(${table}, ${column}), max(${sql.identifier(column)}))
      from ${sql.identifier(table)}`);
  }
}

/**
 * Builds the schema that the backup had, fills it, and migrates it as an upgrade would. It is all one transaction, so a
 * fault at any point leaves the database as it was.
 */
export async function restore(db: Db, migrations: MigrationMeta[], file: string, mayReplace: boolean): Promise<void> {
  const { header, pieces } = await readBackup(file);
  refuseIfUnknown(header, migrations);
  await db.transaction(async (tx) => {
    await refuseIfServed(tx);
    await lockSchema(tx);
    await newestMigration(tx, migrations).catch((error: unknown) => {
      // This release does not know all of its tables, and so cannot clear it.
      throw error instanceof DatabaseSetupError
        ? new BackupError('The database is a newer Runvigil’s. To go back, restore into an empty one.')
        : error;
    });
    const old = await ownTables(tx, migrations);
    if (!mayReplace && (await isInUse(tx, old)))
      throw new BackupError('The database already holds data. Pass --replace to put the backup in its place.');
    for (const table of old.toReversed()) await tx.execute(sql`drop table ${sql.identifier(table)}`);
    await forgetMigrations(tx);
    await applyMigrations(
      tx,
      migrations.filter(({ folderMillis }) => folderMillis <= header.migration),
    );

    const tables = await ownTables(tx, migrations);
    for await (const { table, line } of pieces) {
      if (!tables.includes(table)) throw new BackupError(`The backup has an unknown table, ${table}.`);
      const name = sql.identifier(table);
      await tx.execute(
        sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${line}::text::json -> 'rows')`,
      );
    }
    await continueSequences(tx, tables);
    await applyMigrations(tx, migrations);
    for (const table of await ownTables(tx, migrations)) await tx.execute(sql`analyze ${sql.identifier(table)}`);
  });
}
