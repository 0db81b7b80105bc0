// Opens Postgres if `DATABASE_URL` is set, and the embedded database otherwise.
import path from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { UserError, warn } from '@/agent/errors';
import { type Env, homeOf } from '@/agent/host/home';
import { type Database, DatabaseSetupError, type Prepare } from '@/db/database';
import { openEmbedded } from '@/db/embedded/open';
import { openPostgres } from '@/db/postgres';
import { LAYOUT } from './layout';

export interface DatabaseLocation {
  dataDir: string;
  databaseUrl?: string;
}

export const defaultDataDir = (env: Env): string => path.join(homeOf(env), 'data');

export const databaseLocationOf = (dataDir: string | undefined, env: Env): DatabaseLocation => ({
  dataDir: path.resolve(dataDir ?? defaultDataDir(env)),
  databaseUrl: env.DATABASE_URL?.trim(),
});

export const ownMigrations = (): ReturnType<typeof readMigrationFiles> =>
  readMigrationFiles({ migrationsFolder: LAYOUT.migrations });

function exitOnCrash(error: Error): never {
  warn(`The embedded database stopped (${error.message}). What was acknowledged is safe: start the server again.`);
  process.exit(1);
}

export async function openDatabase(
  { databaseUrl, dataDir }: DatabaseLocation,
  prepare: Prepare,
  timeoutSeconds?: number,
): Promise<Database> {
  try {
    if (databaseUrl) return await openPostgres(databaseUrl, prepare, timeoutSeconds);
    return await openEmbedded({
      dataDir,
      prepare,
      workerFile: LAYOUT.databaseWorker,
      onCrash: exitOnCrash,
    });
  } catch (error) {
    throw error instanceof DatabaseSetupError ? new UserError(error.message) : error;
  }
}
