import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { chunksOf } from '@/lib/base/collections';
import type { Policy } from '@/lib/health/policy';
import { inspect } from '@/lib/health/store/inspect';
import { recentSessions, storePolicy } from '@/lib/health/store/policies';
import { withStates } from '@/lib/sessions/store/states';
import { loadSettings } from '@/lib/settings/store';

const SESSIONS_PER_TRANSACTION = 100;

/** Recent sessions get the findings that the preview showed. Only live ones raise an alert for them. */
export async function savePolicy(
  db: Db,
  project: string,
  policy: Policy,
  now: number,
  revision?: number,
): Promise<string[]> {
  await storePolicy(db, project, policy, revision);
  const ids = (await recentSessions(db, project, now)).map(({ id }) => id);
  for (const step of chunksOf(ids, SESSIONS_PER_TRANSACTION)) {
    await retryingTransaction(db, async (tx) => {
      const locked = await tx
        .select({ id: sessions.id, mayAlert: sessions.live })
        .from(sessions)
        .where(isAnyOf(sessions.id, step))
        .orderBy(sessions.id)
        .for('no key update');
      await inspect(tx, await withStates(tx, locked), await loadSettings(tx), now);
    });
  }
  return ids;
}
