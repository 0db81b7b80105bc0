import { setTimeout as sleep } from 'node:timers/promises';
import { type Db, rootCause } from './database';

const DEADLOCK = '40P01';
const UNIQUE_VIOLATION = '23505';
const ALREADY_FAILED = '25P02';
const MAX_ATTEMPTS = 6;

/** Runs `work` again when it lost a race with another transaction, so it must have no effect outside the database. */
export async function retryingTransaction<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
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

type Results<Steps> = { -readonly [Index in keyof Steps]: Awaited<Steps[Index]> };

/**
 * Awaits independent steps of one transaction, whose statements are then sent together. Unlike `Promise.all`, it waits
 * for every step, so that none can write after the rollback. It throws the original error and not the "transaction is
 * aborted" errors that follow it.
 */
export async function pipelined<const Steps extends readonly unknown[]>(...steps: Steps): Promise<Results<Steps>> {
  const outcomes = await Promise.allSettled(steps);
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
  if (errors.length > 0) throw errors.find((error) => rootCause(error).code !== ALREADY_FAILED) ?? errors[0];
  // The results come from `outcomes`, because a drizzle query runs again each time that it is awaited.
  return outcomes.map((outcome) => (outcome as PromiseFulfilledResult<unknown>).value) as Results<Steps>;
}
