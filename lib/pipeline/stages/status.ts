import { and, isNull, lte, type SQL } from 'drizzle-orm';
import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { isNotSetAsideBy } from '@/db/schema/set-aside';
import { NEVER, type SessionCondition } from '@/lib/alerts/condition';
import { conditionsOf } from '@/lib/alerts/conditions/of-session';
import { fromStored, toStored } from '@/lib/alerts/conditions/stored';
import { rulesFrom } from '@/lib/alerts/config';
import { isSameData } from '@/lib/base/json';
import { endsWithProcess } from '@/lib/events/capabilities';
import type { ServerTime } from '@/lib/hosts/presence';
import { loadSources } from '@/lib/hosts/sources';
import type { SessionState } from '@/lib/sessions/fold/state';
import { deriveStatus } from '@/lib/sessions/status/derive';
import { observersOf } from '@/lib/sessions/status/waiting';
import { STATUS_COLUMNS, type StatusRow } from '@/lib/sessions/store/sessions';
import { requireStates } from '@/lib/sessions/store/states';
import type { Settings } from '@/lib/settings/settings';
import { loadSettings } from '@/lib/settings/store';
import { workOnSessions } from '../set-aside/sessions';

const REVIEW_BATCH = 500;

function conditionColumns(
  conditions: SessionCondition[],
): Pick<typeof sessions.$inferSelect, 'conditions' | 'conditionsUntil'> {
  if (conditions.length === 0) return { conditions: null, conditionsUntil: null };
  return {
    conditions: conditions.map(toStored),
    conditionsUntil: Math.max(...conditions.map(({ until }) => until ?? NEVER)),
  };
}

export interface SessionToEvaluate extends StatusRow {
  state: SessionState;
  /** Only the session's past has been revised, so nothing that is found now may open an alert. */
  isCorrection?: boolean;
}

export interface Evaluation {
  columns: Partial<typeof sessions.$inferSelect> & { id: string };
  /** The status, reason or activity differs from what was stored. */
  hasChanged: boolean;
  staysRunning: boolean;
}

/** Derives each session's status and conditions, and stores nothing. The caller must have locked the sessions. */
export async function evaluateSessions(
  tx: Db,
  evaluated: SessionToEvaluate[],
  settings: Settings,
  time: ServerTime,
): Promise<Evaluation[]> {
  if (evaluated.length === 0) return [];
  const found = await loadSources(
    tx,
    evaluated.flatMap(({ sourceId, state }) => [sourceId, ...observersOf(state)]),
  );
  const sourceOf = new Map(found.map((source) => [source.id, source]));
  const observersHeardAt = new Map(found.map(({ id, heardAt }) => [id, heardAt]));
  const rulesOf = rulesFrom(settings);

  return evaluated.map(({ id, project, sourceId, state, shown, conditions: earlier, isCorrection }) => {
    const stored = sourceOf.get(sourceId) as (typeof found)[number];
    const { hostId, takesInput, lastSessionId } = stored;
    const source = {
      endsWithProcess: endsWithProcess(stored),
      awaitsInput: takesInput && (lastSessionId ?? id) === id,
      observersHeardAt,
      ...stored,
    };
    const rules = rulesOf(project);
    // A restart gives agents time to reconnect, but must not revive a run that was already lost.
    const listeningSince = shown.live ? time.listeningSince : 0;
    const derived = deriveStatus(state, source, { now: time.now, listeningSince, limits: rules.stuck });
    const conditions = conditionsOf(
      { id, hostId, state, source, derived, now: time.now, isCorrection },
      rules,
      earlier?.map(fromStored) ?? [],
    );
    const {
      status,
      reason = null,
      activity = null,
      live,
      reviewAt,
      detailKey,
      doubts = null,
      openWaits = null,
    } = derived;
    return {
      columns: {
        id,
        hostId,
        status,
        reason,
        activity,
        live,
        reviewAt,
        detailKey,
        doubts,
        openWaits,
        ...conditionColumns(conditions),
      },
      hasChanged: !isSameData(shown, { status, reason, activity, live, openWaits }),
      staysRunning: shown.live && shown.status === 'running' && live && status === 'running',
    };
  });
}

export const changedAmong = (evaluations: Evaluation[]): string[] =>
  evaluations.flatMap(({ columns, hasChanged }) => (hasChanged ? columns.id : []));

/**
 * Evaluates the sessions that have reached a deadline, and returns those that changed. Pending events may show progress,
 * so their session waits for them. Several servers may run this at once.
 */
export async function reviewDueSessions(db: Db, time: ServerTime): Promise<string[]> {
  const lock = (tx: Db, among?: SQL): Promise<StatusRow[]> =>
    tx
      .select(STATUS_COLUMNS)
      .from(sessions)
      .where(and(lte(sessions.reviewAt, time.now), isNull(sessions.refoldAt), isNotSetAsideBy('deadlines'), among))
      .orderBy(sessions.reviewAt)
      .limit(REVIEW_BATCH)
      .for('no key update', { skipLocked: true });
  const apply = async (tx: Db, due: StatusRow[]): Promise<string[]> => {
    const evaluations = await evaluateSessions(tx, await requireStates(tx, due), await loadSettings(tx), time);
    await updateRows(
      tx,
      sessions,
      evaluations.map(({ columns }) => columns),
      ['id'],
    );
    return changedAmong(evaluations);
  };

  const all: string[] = [];
  for (;;) {
    const { locked, changed } = await workOnSessions(db, { step: 'deadlines', lock, apply }, time.now);
    all.push(...changed);
    if (locked < REVIEW_BATCH) return all;
  }
}
