import { eq, lte } from 'drizzle-orm';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { NEVER } from '@/lib/alerts/conditions/condition';
import { type SessionTrouble, troublesOf } from '@/lib/alerts/conditions/of-session';
import { rulesFrom } from '@/lib/alerts/rules/in-force';
import type { Settings } from '@/lib/settings/settings';
import { loadSettings } from '@/lib/settings/store';
import type { SessionState } from '../fold/state';
import { judge, type Moment } from '../status/judge';
import { isSameData } from '../timeline/merge';

const REVIEW_BATCH = 500;

function troubleColumns(troubles: SessionTrouble[]): {
  troubles: SessionTrouble[] | null;
  troubledUntil: number | null;
} {
  if (troubles.length === 0) return { troubles: null, troubledUntil: null };
  return { troubles, troubledUntil: Math.max(...troubles.map(({ until }) => until ?? NEVER)) };
}

/** Judges sessions that the caller has locked, and returns those that now show something else. */
export async function storeVerdicts(
  tx: Db,
  sessionIds: string[],
  settings: Settings,
  moment: Moment,
): Promise<string[]> {
  if (sessionIds.length === 0) return [];
  const { id, project, state, troubles, status, reason, activity, live } = sessions;
  const found = await tx
    .select({ id, project, state, troubles, shown: { status, reason, activity, live }, source: sources })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(isAnyOf(id, sessionIds));
  const rulesOf = rulesFrom(settings);

  const judged = found.map(({ id, project, shown, ...row }) => {
    const { hostId, kind, takesInput, lastSessionId } = row.source;
    const source = {
      ...row.source,
      isProcess: kind !== 'file',
      awaitsInput: takesInput && (lastSessionId ?? id) === id,
    };
    const state = row.state as SessionState;
    const rules = rulesOf(project);
    const verdict = judge(state, source, { ...moment, limits: rules.stuck });
    const troubles = troublesOf(
      { id, hostId, state, source, verdict, rules, now: moment.now },
      (row.troubles ?? []) as SessionTrouble[],
    );
    const { status, reason = null, activity = null, live, reviewAt, detailKey } = verdict;
    return {
      row: { id, hostId, status, reason, activity, live, reviewAt, detailKey, ...troubleColumns(troubles) },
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
      const ids = due.map(({ id }) => id);
      if (ids.length > 0) changed.push(...(await storeVerdicts(tx, ids, await loadSettings(tx), moment)));
      return due.length;
    });
  }
  return changed;
}
