// Folds sessions again from their stored events, because the fold's rules have changed or late events are pending. Each row
// shows whether it is done, so a restart loses nothing.
import type { SQL } from 'drizzle-orm';
import type { Db } from '@/db/database';
import type { ServerTime } from '@/lib/hosts/presence';
import { type LockedSession, lockDueForRefold, lockOutdated } from '@/lib/sessions/store/sessions';
import { requireStates } from '@/lib/sessions/store/states';
import { loadSettings } from '@/lib/settings/store';
import { workOnSessions } from './set-aside/sessions';
import { runIngestStages } from './stages';

/** A step is short so that ingest and pages can run in between. */
const SESSIONS_PER_STEP = 5;

/** Takes sessions through the ingest stages with no new events. */
async function foldAgain(
  db: Db,
  step: 'rederive' | 'refold',
  lock: (tx: Db, among?: SQL) => Promise<LockedSession[]>,
  time: ServerTime,
): Promise<string[]> {
  async function apply(tx: Db, rows: LockedSession[]): Promise<string[]> {
    const nothingNew = new Map(rows.map(({ id }) => [id, []]));
    return (await runIngestStages(tx, await requireStates(tx, rows), nothingNew, await loadSettings(tx), time))
      .sessionIds;
  }
  return (await workOnSessions(db, { step, lock, apply }, time.now)).changed;
}

/** Derives some outdated sessions again. It returns no ids when none is left. */
export const rederiveStep = (db: Db, time: ServerTime): Promise<string[]> =>
  foldAgain(db, 'rederive', (tx, among) => lockOutdated(tx, SESSIONS_PER_STEP, time.now, among), time);

/** Folds one session's pending events. It returns no ids when none is due. */
export const refoldStep = (db: Db, time: ServerTime): Promise<string[]> =>
  foldAgain(db, 'refold', (tx, among) => lockDueForRefold(tx, time.now, among), time);
