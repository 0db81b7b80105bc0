// When the fold's rules change, old sessions are derived again from their stored events. Each row shows whether it is
// done, so a restart loses nothing.
import type { Db } from '@/db/database';
import type { ServerTime } from '@/lib/hosts/presence';
import { lockOutdated } from '@/lib/sessions/store/sessions';
import { requireStates } from '@/lib/sessions/store/states';
import { loadSettings } from '@/lib/settings/store';
import { workOnSessions } from './set-aside/sessions';
import { runIngestStages } from './stages';

/** A step is short so that ingest and pages can run in between. */
const SESSIONS_PER_STEP = 5;

/** Takes some outdated sessions through the ingest stages with no new events. It returns no ids when none is left. */
export async function rederiveStep(db: Db, time: ServerTime): Promise<string[]> {
  const { changed } = await workOnSessions(
    db,
    {
      step: 'rederive',
      lock: (tx, among) => lockOutdated(tx, SESSIONS_PER_STEP, time.now, among),
      async apply(tx, rows) {
        const nothingNew = new Map(rows.map(({ id }) => [id, []]));
        return runIngestStages(tx, await requireStates(tx, rows), nothingNew, await loadSettings(tx), time);
      },
    },
    time.now,
  );
  return changed;
}
