import { eq, lte } from 'drizzle-orm';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import type { SessionState } from '../fold/state';
import { judge, type Moment } from '../status/judge';
import { isSameData } from '../timeline/merge';

const REVIEW_BATCH = 500;

/** Judges sessions that the caller has locked, and returns those that now show something else. */
export async function storeVerdicts(tx: Db, sessionIds: string[], moment: Moment): Promise<string[]> {
  if (sessionIds.length === 0) return [];
  const { id, state, status, reason, activity, live } = sessions;
  const found = await tx
    .select({ id, state, shown: { status, reason, activity, live }, source: sources })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(isAnyOf(id, sessionIds));

  const judged = found.map(({ id, state, shown, source }) => {
    const awaitsInput = source.takesInput && (source.lastSessionId ?? id) === id;
    const verdict = judge(state as SessionState, { ...source, isProcess: source.kind !== 'file', awaitsInput }, moment);
    const { status, reason = null, activity = null, live, reviewAt, detailKey } = verdict;
    return {
      row: { id, hostId: source.hostId, status, reason, activity, live, reviewAt, detailKey },
      changed: !isSameData(shown, { status, reason, activity, live }),
    };
  });
  await updateRows(
    tx,
    sessions,
    judged.map(({ row }) => row),
    ['id'],
  );
  return judged.filter(({ changed }) => changed).map(({ row }) => row.id);
}

/** Judges the sessions whose time has come. Several servers may do so at once. Returns those that changed. */
export async function reviewDueSessions(db: Db, moment: Moment): Promise<string[]> {
  const changed: string[] = [];
  for (let count = REVIEW_BATCH; count === REVIEW_BATCH; ) {
    count = await db.transaction(async (tx) => {
      const due = await tx
        .select({ id: sessions.id })
        .from(sessions)
        .where(lte(sessions.reviewAt, moment.now))
        .orderBy(sessions.reviewAt)
        .limit(REVIEW_BATCH)
        .for('no key update', { skipLocked: true });
      changed.push(
        ...(await storeVerdicts(
          tx,
          due.map(({ id }) => id),
          moment,
        )),
      );
      return due.length;
    });
  }
  return changed;
}
