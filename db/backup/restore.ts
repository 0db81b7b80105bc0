import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import { DatabaseSetupError, type Db } from '../database';
import { applyMigrations, dropMigrationLog, lockSchema, newestMigration } from '../migrate';
import { channelName } from '../notify-channel';
import { BackupError, type Header, readBackup, tooNewError } from './format';
import { ownTables } from './tables';

/** A server that has only been started leaves these tables empty, so a row in one means that the database is in use. */
const USER_DATA_TABLES = ['sessions', 'settings', 'channels', 'accounts', 'invitations'];

export function refuseUnknownMigration({ migration }: Header, migrations: MigrationMeta[]): void {
  if (migrations.every(({ folderMillis }) => folderMillis < migration)) throw tooNewError();
  if (!migrations.some(({ folderMillis }) => folderMillis === migration))
    throw new BackupError('It is from an unreleased build of Runvigil, which this one cannot read.');
}

async function isInUse(tx: Db, tables: string[]): Promise<boolean> {
  for (const table of USER_DATA_TABLES.filter((name) => tables.includes(name)))
    if ((await tx.execute(sql`select from ${sql.identifier(table)} limit 1`)).length > 0) return true;
  return false;
}

async function refuseIfServerRunning(tx: Db): Promise<void> {
  const others = await tx.execute(sql`select from pg_stat_activity
    where datname = current_database() and application_name = 'runvigil'
      and query = ${`listen "${await channelName(tx)}"`}`);
  if (others.length > 0) throw new BackupError('A server is running on the database. Stop it first.');
}

async function resetSequences(tx: Db, tables: string[]): Promise<void> {
  const columns = await tx.execute<{ table: string; column: string }>(sql`
    select attrelid::regclass::text as table, attname as column from pg_attribute
    where attidentity <> '' and attrelid::regclass::text = any(${sql.param(tables)}::text[])`);
  for (const { table, column } of columns) {
    await tx.execute(sql`select setval(pg_get_serial_sequence(${table}, ${column}), max(${sql.identifier(column)}))
      from ${sql.identifier(table)}`);
  }
}

/**
 * Creates the schema that the backup had, fills it, and migrates it as an upgrade would. It is all one transaction, so
 * an error at any point leaves the database as it was.
 */
export async function restore(db: Db, migrations: MigrationMeta[], file: string, mayReplace: boolean): Promise<void> {
  const { header, chunks } = await readBackup(file);
  refuseUnknownMigration(header, migrations);
  await db.transaction(async (tx) => {
    await refuseIfServerRunning(tx);
    await lockSchema(tx);
    const newest = await newestMigration(tx, migrations).catch((error: unknown) => {
      // This release does not know all of a newer release's tables, so it cannot drop them.
      throw error instanceof DatabaseSetupError
        ? new BackupError('The database is a newer Runvigil’s. To go back, restore into an empty one.')
        : error;
    });
    // With no migration applied, a table that has one of our names is another program's.
    const old = newest === undefined ? [] : await ownTables(tx, migrations);
    if (!mayReplace && (await isInUse(tx, old)))
      throw new BackupError('The database already holds data. Pass --replace to put the backup in its place.');
    await dropMigrationLog(tx);
    for (const table of old.toReversed()) await tx.execute(sql`drop table ${sql.identifier(table)}`);
    await applyMigrations(
      tx,
      migrations.filter(({ folderMillis }) => folderMillis <= header.migration),
    );

    const tables = await ownTables(tx, migrations);
    for await (const { table, line } of chunks) {
      if (!tables.includes(table)) throw new BackupError(`The backup has an unknown table, ${table}.`);
      const name = sql.identifier(table);
      await tx.execute(
        sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${line}::text::json -> 'rows')`,
      );
    }
    await resetSequences(tx, tables);
    await applyMigrations(tx, migrations);
    for (const table of await ownTables(tx, migrations)) await tx.execute(sql`analyze ${sql.identifier(table)}`);
  });
}
