import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { sql } from 'drizzle-orm';
import type { MigrationMeta } from 'drizzle-orm/migrator';
import type { Db } from '../database';
import { newestMigration } from '../migrate';
import { BACKUP_FORMAT, BACKUP_VERSION, BackupError, chunkLine, endLine, type Header } from './format';
import { ownTables } from './tables';

/** These tables are left out, because with them anyone who had the file could sign in as another user. */
const EXCLUDED_TABLES = ['secrets', 'sign_ins', 'verifications', 'guess_counts'];

/** Few rows are fetched at a time, because one row of content can be large. */
const ROWS_PER_CHUNK = 200;

async function* linesOf(tx: Db, migrations: MigrationMeta[], now: number): AsyncGenerator<string> {
  const migration = await newestMigration(tx, migrations);
  if (migration === undefined) throw new BackupError('The database holds nothing of Runvigil’s.');
  const header: Header = {
    format: BACKUP_FORMAT,
    version: BACKUP_VERSION,
    migration,
    createdAt: new Date(now).toISOString(),
  };
  yield `${JSON.stringify(header)}\n`;
  let count = 0;
  for (const table of (await ownTables(tx, migrations)).filter((name) => !EXCLUDED_TABLES.includes(name))) {
    await tx.execute(
      sql`declare backup no scroll cursor for select row_to_json(whole.*)::text as row from ${sql.identifier(table)} as whole`,
    );
    const next = (): Promise<{ row: string }[]> =>
      tx.execute<{ row: string }>(sql.raw(`fetch ${ROWS_PER_CHUNK} from backup`));
    for (let rows = await next(); rows.length > 0; rows = await next()) {
      count += rows.length;
      // A `json` column keeps its line breaks. They can occur only between values, so replacing them is safe.
      yield chunkLine(
        table,
        rows.map(({ row }) => row.replaceAll('\n', ' ')),
      );
    }
    await tx.execute(sql`close backup`);
  }
  yield endLine(count);
}

/** Writes a consistent snapshot of the database to a new file that only its owner can read. */
export function dump(db: Db, migrations: MigrationMeta[], file: string, now: number): Promise<void> {
  return db.transaction(
    (tx) =>
      pipeline(
        linesOf(tx, migrations, now),
        createGzip({ level: 3 }),
        fs.createWriteStream(file, { flags: 'wx', mode: 0o600 }),
      ),
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );
}
