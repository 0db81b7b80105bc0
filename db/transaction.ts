import { setTimeout as sleep } from 'node:timers/promises';
import { type Db, rootCause } from './database';

const DEADLOCK = '40P01';
const UNIQUE_VIOLATION = '23505';
const MAX_ATTEMPTS = 6;

/** Runs `work` again when it lost a race with another transaction, so it must have no effect outside the database. */
export async function contendedTransaction<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction(work);
    } catch (error) {
      const { code } = rootCause(error);
      if (attempt === MAX_ATTEMPTS || (code !== DEADLOCK && code !== UNIQUE_VIOLATION)) throw error;
      await sleep(Math.random() * 20 * attempt);
    }
  }
}
