// Implements `runvigil backup` and `runvigil restore`.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf, UserError } from '@/agent/errors';
import { type Env, homeOf } from '@/agent/host/home';
import { type LocalServer, listLocalServers } from '@/agent/host/local-servers';
import { STOP_SIGNALS } from '@/agent/run/signals';
import { dump } from '@/db/backup/dump';
import { checkBackup, hasBackupHeader } from '@/db/backup/format';
import { refuseUnknownMigration, restore as restoreInto } from '@/db/backup/restore';
import { type Database, rootCause } from '@/db/database';
import { OPERATOR_NAME } from '@/lib/access/authorize';
import { recordChange } from '@/lib/audit/log';
import { formatBytes, plural } from '@/lib/base/format';
import { type DatabaseLocation, databaseLocationOf, openDatabase, ownMigrations } from './database';
import { chooseLocalServer, describeErrorReply } from './operator';

export interface BackupOptions {
  dataDir?: string;
  replace?: boolean;
}

/**
 * Opens the database without migrating it, because a backup is most needed just before an upgrade. Returns its
 * description.
 */
async function withDatabase(location: DatabaseLocation, use: (database: Database) => Promise<void>): Promise<string> {
  const database = await openDatabase(location, async () => undefined);
  try {
    await use(database);
    return database.description;
  } finally {
    await database.close();
  }
}

/**
 * With neither --data-dir nor DATABASE_URL, this uses the default folder only if the last server on this machine did.
 */
function resolveLocation({ dataDir }: BackupOptions, env: Env): DatabaseLocation {
  const location = databaseLocationOf(dataDir, env);
  const last = dataDir === undefined && !location.databaseUrl ? chooseLocalServer(env) : undefined;
  if (last && last.dataDir !== location.dataDir)
    throw new UserError(
      `The last server here used ${last.dataDir ?? 'Postgres'}. Name the database, with --data-dir or DATABASE_URL.`,
    );
  return location;
}

/**
 * Downloads the backup from a running server, which holds the lock on its embedded database. Returns false if the
 * server has stopped.
 */
async function downloadBackup(server: LocalServer, file: string): Promise<boolean> {
  const request = http.request(`${server.url}/api/v1/backups`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.operatorKey}` },
  });
  try {
    const [reply] = (await once(request.end(), 'response')) as [http.IncomingMessage];
    if (reply.statusCode !== 200)
      throw new UserError(
        `The server at ${server.url} gave no backup. ${describeErrorReply(reply.statusCode ?? 0, await text(reply))}`,
      );
    await pipeline(reply, fs.createWriteStream(file, { flags: 'wx', mode: 0o600 }));
    return true;
  } catch (error) {
    if (codeOf(error) === 'ECONNREFUSED') return false;
    throw error;
  }
}

const serverOn = (dataDir: string | undefined, env: Env): LocalServer | undefined =>
  dataDir ? listLocalServers(homeOf(env)).findLast((server) => server.dataDir === dataDir) : chooseLocalServer(env);

/** Writes the backup to `file`, and returns a description of the database that it came from. */
async function writeBackup(file: string, options: BackupOptions, env: Env): Promise<string> {
  const requested = databaseLocationOf(options.dataDir, env);
  const server = requested.databaseUrl ? undefined : serverOn(options.dataDir && requested.dataDir, env);
  if (server && (await downloadBackup(server, file))) return `that of the server at ${server.url}`;

  const location = resolveLocation(options, env);
  if (!location.databaseUrl && !fs.existsSync(path.join(location.dataDir, 'postgres')))
    throw new UserError(`There is no database in ${location.dataDir}. Pass --data-dir, or set DATABASE_URL.`);
  return withDatabase(location, ({ db }) => dump(db, ownMigrations(), file, Date.now()));
}

function asUserError(doing: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const cause = rootCause(error);
  const reason =
    cause.code === 'ENOENT' ? 'there is no such file or folder.' : messageOf(cause).replace(/\.\d+\.partial/, '');
  return new UserError(`Cannot ${doing}: ${reason}`);
}

/** An empty file may be replaced, because that is what `mktemp` creates. */
async function refuseToReplaceAnotherFile(file: string): Promise<void> {
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (found && !(found.isFile() && (found.size === 0 || (await hasBackupHeader(file)))))
    throw new UserError(`${file} exists and is not a Runvigil backup. Give another name.`);
}

/** The file gets its final name only after it has been verified, so a failed backup never replaces a good one. */
export async function backup(file: string, options: BackupOptions, env: Env): Promise<void> {
  const partial = `${file}.${process.pid}.partial`;
  process.on('exit', () => fs.rmSync(partial, { force: true }));
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(1));
  try {
    await refuseToReplaceAnotherFile(file);
    const source = await writeBackup(partial, options, env);
    const { sessions } = await checkBackup(partial);
    const handle = await fs.promises.open(partial, 'r+');
    await handle.sync().finally(() => handle.close());
    fs.renameSync(partial, file);
    console.log(
      `Wrote ${plural(sessions, 'session')} to ${file} (${formatBytes(fs.statSync(file).size)}). Database: ${source}`,
    );
  } catch (error) {
    throw asUserError(`write ${file}`, error);
  }
}

export async function restore(file: string, options: BackupOptions, env: Env): Promise<void> {
  // Someone who names a folder does not expect their Postgres to be emptied.
  if (options.replace && options.dataDir !== undefined && databaseLocationOf(options.dataDir, env).databaseUrl)
    throw new UserError('Both --data-dir and DATABASE_URL name a database to replace. Leave one of them out.');
  try {
    const [contents, migrations] = [await checkBackup(file), ownMigrations()];
    refuseUnknownMigration(contents, migrations);
    const target = await withDatabase(resolveLocation(options, env), async ({ db }) => {
      await restoreInto(db, migrations, file, options.replace ?? false);
      await recordChange(db, {
        at: Date.now(),
        actor: OPERATOR_NAME,
        action: 'backup.restore',
        details: { takenAt: contents.createdAt },
      });
    });
    console.log(`Restored ${plural(contents.sessions, 'session')}. Database: ${target}`);
    console.log(
      `The backup is of ${contents.createdAt}. Agents that watch logs send what is missing by themselves. Repeat any "runvigil import" since then.`,
    );
  } catch (error) {
    throw asUserError(`restore ${file}`, error);
  }
}
