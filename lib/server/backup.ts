import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { dump } from '@/db/backup/dump';
import type { Runtime } from './runtime';

/**
 * The backup is written to a file first, so that a slow download does not hold a snapshot or the embedded database's
 * only connection.
 */
export async function takeBackup({ db, migrations, now }: Runtime): Promise<ReadableStream> {
  const folder = await fs.promises.mkdtemp(path.join(/* turbopackIgnore: true */ os.tmpdir(), 'runvigil-backup-'));
  const file = path.join(/* turbopackIgnore: true */ folder, 'backup');
  try {
    await dump(db, migrations, file, now());
    // An open file stays readable after it is deleted, so the folder can be removed before the download ends.
    return Readable.toWeb(
      (await fs.promises.open(/* turbopackIgnore: true */ file)).createReadStream(),
    ) as ReadableStream;
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true });
  }
}
