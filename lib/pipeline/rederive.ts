// When the fold's rules change, old sessions are derived again from their stored events. Each row shows whether it is
// done, so a restart loses nothing.
import type { Db } from '@/db/database';
import { retryingTransaction } from '@/db/transaction';
import type { ServerTime } from '@/lib/hosts/presence';
import { lockOutdated } from '@/lib/sessions/store/sessions';
import { withStates } from '@/lib/sessions/store/states';
import { loadSettings } from '@/lib/settings/store';
import { runIngestStages } from './stages';

/** A step is short so that ingest and pages can run in between. */
const SESSIONS_PER_STEP = 5;

/** Takes some outdated sessions through the ingest stages with no new events. It returns no ids when none is left. */
export function rederiveStep(db: Db, time: ServerTime): Promise<string[]> {
  return retryingTransaction(db, async (tx) => {
    const sessions = await withStates(tx, await lockOutdated(tx, SESSIONS_PER_STEP, time.now));
    if (sessions.length === 0) return [];
    return runIngestStages(tx, sessions, new Map(sessions.map(({ id }) => [id, []])), await loadSettings(tx), time);
  });
}
