import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { dump } from '@/db/backup/dump';
import type { Runtime } from './runtime';

/** It goes through a file, so that a slow reader does not hold the database's snapshot, or its one connection. */
export async function takeBackup({ db, migrations, now }: Runtime): Promise<ReadableStream> {
  const folder = await fs.promises.mkdtemp(path.join(/* turbopackIgnore: true */ os.tmpdir(), 'runvigil-backup-'));
  const file = path.join(/* turbopackIgnore: true */ folder, 'backup');
  try {
    await dump(db, migrations, file, now());
    // An open file stays readable when its name is gone, and so cannot be left behind.
    return Readable.toWeb(
      (await fs.promises.open(/* turbopackIgnore: true */ file)).createReadStream(),
    ) as ReadableStream;
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true });
  }
}
