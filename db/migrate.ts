import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { drizzle } from 'drizzle-orm/postgres-js';
import { migrate as applyMigrations } from 'drizzle-orm/postgres-js/migrator';
import type { Sql } from 'postgres';
import { DatabaseSetupError } from './database';

const MIGRATION_LOCK = 0x72756e76;

/** `client` must be a single connection, which holds the lock that makes other servers wait their turn. */
export async function migrate(client: Sql, migrationsFolder: string): Promise<void> {
  const db = drizzle(client);
  await db.execute(sql`select pg_advisory_lock(${MIGRATION_LOCK})`);
  try {
    await applyMigrations(db, { migrationsFolder });
    const [applied] = await db.execute(sql`select max(created_at) as newest from drizzle.__drizzle_migrations`);
    const known = readMigrationFiles({ migrationsFolder }).map((migration) => migration.folderMillis);
    if (Number(applied?.newest) > Math.max(...known)) {
      throw new DatabaseSetupError('The database was written by a newer Runvigil. Upgrade this one to open it.');
    }
  } finally {
    await db.execute(sql`select pg_advisory_unlock(${MIGRATION_LOCK})`);
  }
}
