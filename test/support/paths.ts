import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const CLI = path.join(ROOT, 'dist/runvigil.js');
export const MIGRATIONS = path.join(ROOT, 'db/migrations');

export const makeScratch = () => fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-test-')));

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

export function embeddedOptions(dataDir) {
  const fail = (error) => {
    throw error;
  };
  const workerFile = path.join(ROOT, 'dist/database-worker.js');
  return { dataDir, workerFile, migrationsFolder: MIGRATIONS, onCrash: fail, onUpkeepError: fail };
}
