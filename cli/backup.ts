import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf, UserError, warn } from '@/agent/errors';
import { readLocalServer } from '@/agent/host/connection';
import { type Env, homeOf } from '@/agent/host/home';
import { dump } from '@/db/backup/dump';
import { checkBackup } from '@/db/backup/format';
import { refuseIfNewer, restore as restoreInto } from '@/db/backup/restore';
import { type Database, rootCause } from '@/db/database';
import { formatBytes, plural } from '@/lib/format';
import { type DatabasePlace, openDatabase, ownMigrations, placeOf } from './database';
import { faultIn } from './operator';

export interface BackupOptions {
  dataDir?: string;
  replace?: boolean;
}

/** It does not migrate: a backup is most wanted just before an upgrade. */
async function withDatabase(place: DatabasePlace, use: (database: Database) => Promise<void>): Promise<void> {
  const database = await openDatabase(
    place,
    async () => undefined,
    (error) => warn(rootCause(error).message),
  );
  try {
    await use(database);
  } finally {
    await database.close();
  }
}

/** A running server has its embedded database to itself, so it is asked. False if there is none on this data. */
async function fetchFromServer(env: Env, file: string, dataDir: string | undefined): Promise<boolean> {
  const server = readLocalServer(homeOf(env));
  if (!server || (dataDir !== undefined && path.resolve(dataDir) !== server.dataDir)) return false;
  const request = http.request(`${server.url}/api/v1/backups`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.operatorKey}` },
  });
  try {
    const [reply] = (await once(request.end(), 'response')) as [http.IncomingMessage];
    if (reply.statusCode !== 200)
      throw new UserError(
        `The server at ${server.url} gave no backup. ${faultIn(reply.statusCode ?? 0, await text(reply))}`,
      );
    await pipeline(reply, fs.createWriteStream(file, { flags: 'wx', mode: 0o600 }));
    return true;
  } catch (error) {
    if (codeOf(error) === 'ECONNREFUSED') return false;
    throw error;
  }
}

async function take(file: string, { dataDir }: BackupOptions, env: Env): Promise<void> {
  const place = placeOf(dataDir, env);
  if (!place.databaseUrl) {
    if (await fetchFromServer(env, file, dataDir)) return;
    if (!fs.existsSync(path.join(place.dataDir, 'postgres')))
      throw new UserError(`There is no database in ${place.dataDir}. Pass --data-dir, or set DATABASE_URL.`);
  }
  await withDatabase(place, ({ db }) => dump(db, ownMigrations(), file, Date.now()));
}

const asUserError = (doing: string, error: unknown): UserError =>
  error instanceof UserError ? error : new UserError(`Cannot ${doing}: ${messageOf(rootCause(error))}`);

/** The file gets its name only once it has been read back whole, so a failed backup never replaces a good one. */
export async function backup(file: string, options: BackupOptions, env: Env): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await take(partial, options, env);
    const { sessions } = await checkBackup(partial);
    const handle = await fs.promises.open(partial, 'r+');
    await handle.sync().finally(() => handle.close());
    fs.renameSync(partial, file);
    console.log(`Wrote ${plural(sessions, 'session')} to ${file} (${formatBytes(fs.statSync(file).size)}).`);
  } catch (error) {
    fs.rmSync(partial, { force: true });
    throw asUserError(`write ${file}`, error);
  }
}

export async function restore(file: string, { dataDir, replace = false }: BackupOptions, env: Env): Promise<void> {
  try {
    const [contents, migrations] = [await checkBackup(file), ownMigrations()];
    refuseIfNewer(contents, migrations);
    await withDatabase(placeOf(dataDir, env), async ({ db, description }) => {
      await restoreInto(db, migrations, file, replace);
      console.log(`Restored ${plural(contents.sessions, 'session')}. Database: ${description}`);
    });
  } catch (error) {
    throw asUserError(`restore ${file}`, error);
  }
}
