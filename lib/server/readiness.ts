import { DatabaseSetupError } from '@/db/database';
import { newestMigration } from '@/db/migrate';
import { HttpError } from '@/lib/http/errors';
import { SECOND } from '@/lib/time';
import type { Runtime } from './runtime';

const PATIENCE_MS = 5 * SECOND;

const notReady = (message: string): HttpError => new HttpError(503, 'unavailable', message, 2);

/** It throws unless the database answers, and is still one that this release knows: another server may upgrade it. */
export async function requireReady({ db, migrations }: Runtime): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const tooSlow = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(notReady('The database does not answer.')), PATIENCE_MS);
  });
  try {
    await Promise.race([newestMigration(db, migrations), tooSlow]);
  } catch (error) {
    throw error instanceof DatabaseSetupError ? notReady(error.message) : error;
  } finally {
    clearTimeout(timer);
  }
}
