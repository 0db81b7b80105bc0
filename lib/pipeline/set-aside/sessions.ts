import type { SQL } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { isCausedByData } from '@/db/failure';
import { sessions } from '@/db/schema/sessions';
import type { SetAsideStep } from '@/db/schema/set-aside';
import { retryingTransaction } from '@/db/transaction';
import { chunksOf } from '@/lib/base/collections';
import { reasonOf } from '../failure-reason';
import { setAsideSession } from './store';

/** What a loop does to some sessions in one transaction. */
interface SessionWork<Row> {
  step: SetAsideStep;
  /** Locks the next sessions, of those that match `among`. It must leave out those that this step has set aside. */
  lock(tx: Db, among?: SQL): Promise<Row[]>;
  /** Returns the ids of the sessions that changed. */
  apply(tx: Db, rows: Row[]): Promise<string[]>;
}

interface Done {
  locked: number;
  /** The sessions that changed or were set aside. */
  changed: string[];
}

/** Does the work. If it fails, each half is tried alone, until the sessions that cause the failure are set aside. */
export async function workOnSessions<Row extends { id: string }>(
  db: Db,
  work: SessionWork<Row>,
  now: number,
  among?: SQL,
): Promise<Done> {
  let ids: string[] = [];
  try {
    return await retryingTransaction(db, async (tx) => {
      const rows = await work.lock(tx, among);
      ids = rows.map(({ id }) => id);
      return { locked: rows.length, changed: rows.length > 0 ? await work.apply(tx, rows) : [] };
    });
  } catch (error) {
    const [first] = ids;
    if (first === undefined || !isCausedByData(error)) throw error;
    if (ids.length === 1) {
      await setAsideSession(db, first, work.step, reasonOf(error), now);
      return { locked: 1, changed: ids };
    }
  }
  const changed: string[] = [];
  for (const half of chunksOf(ids, Math.ceil(ids.length / 2)))
    changed.push(...(await workOnSessions(db, work, now, isAnyOf(sessions.id, half))).changed);
  return { locked: ids.length, changed };
}
