import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { migrate } from '@/db/migrate';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const CLI = path.join(ROOT, 'dist/runvigil.js');
export const MIGRATIONS = readMigrationFiles({ migrationsFolder: path.join(ROOT, 'db/migrations') });

export const migrateFully = (db) => migrate(db, MIGRATIONS);

export const makeScratch = () => fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-test-')));

export function findProgram(...names) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), '/usr/sbin'];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

export function embeddedOptions(dataDir) {
  const fail = (error) => {
    throw error;
  };
  const workerFile = path.join(ROOT, 'dist/database-worker.mjs');
  return { dataDir, workerFile, prepare: migrateFully, onCrash: fail };
}
