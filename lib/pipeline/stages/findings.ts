import type { Db } from '@/db/database';
import { isSameData } from '@/lib/base/json';
import { inspect } from '@/lib/health/store/inspect';
import { storeWindows } from '@/lib/sessions/store/usage-windows';
import type { Settings } from '@/lib/settings/settings';
import type { SessionUpdate } from './fold';

/**
 * Runs the health checks on sessions whose setup or project changed, and records the usage windows that they reported.
 * Returns the number of sessions that it checked.
 */
export async function storeFindings(
  tx: Db,
  updates: SessionUpdate[],
  settings: Settings,
  now: number,
): Promise<number> {
  const toInspect = updates.flatMap(({ before, change: { id, state }, project, isCorrection }) =>
    isSameData(before.state?.health, state.health) && before.project === project
      ? []
      : { id, state, mayAlert: !isCorrection },
  );
  await inspect(tx, toInspect, settings, now);

  const windows = updates.flatMap(({ change: { id, state, changed } }) =>
    changed.some(({ meta }) => meta.kind === 'rate_limit')
      ? state.symptoms.windows.map((window) => ({ ...window, sessionId: id }))
      : [],
  );
  await storeWindows(tx, windows);
  return toInspect.length;
}
