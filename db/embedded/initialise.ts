// Creates the embedded database's folder from the empty database that the build made.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { syncPath } from './sync-path';

/** An entry with no `gzip`, which is a file's content in base64, is a folder. */
export interface Entry {
  name: string;
  gzip?: string;
}

/** The files are written to a temporary folder that is then renamed, because a half-made folder would never open. */
export function initialise(folder: string, emptyDatabaseFile: string): void {
  const tempFolder = `${folder}.new`;
  fs.rmSync(tempFolder, { recursive: true, force: true });
  fs.mkdirSync(tempFolder, { mode: 0o700 });
  const entries = JSON.parse(fs.readFileSync(emptyDatabaseFile, 'utf8')) as Entry[];
  for (const { name, gzip } of entries) {
    const target = path.join(tempFolder, name);
    if (gzip === undefined) fs.mkdirSync(target, { recursive: true, mode: 0o700 });
    else fs.writeFileSync(target, gunzipSync(Buffer.from(gzip, 'base64')), { mode: 0o600 });
  }
  for (const { name } of entries) syncPath(path.join(tempFolder, name));
  syncPath(tempFolder);
  fs.renameSync(tempFolder, folder);
  syncPath(path.dirname(folder));
}
