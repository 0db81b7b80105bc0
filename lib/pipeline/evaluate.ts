import { lte } from 'drizzle-orm';
import type { SelectResultFields } from 'drizzle-orm/query-builders/select.types';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { NEVER } from '@/lib/alerts/conditions/condition';
import { type SessionTrouble, troublesOf } from '@/lib/alerts/conditions/of-session';
import { rulesFrom } from '@/lib/alerts/rules/in-force';
import { isSameData } from '@/lib/events/merge';
import type { SessionState } from '@/lib/sessions/fold/state';
import { judge, type Moment } from '@/lib/sessions/status/derive';
import { withStates } from '@/lib/sessions/store/states';
import type { Settings } from '@/lib/settings/settings';
import { loadSettings } from '@/lib/settings/store';

const REVIEW_BATCH = 500;

function troubleColumns(troubles: SessionTrouble[]): {
  troubles: SessionTrouble[] | null;
  troubledUntil: number | null;
} {
  if (troubles.length === 0) return { troubles: null, troubledUntil: null };
  return { troubles, troubledUntil: Math.max(...troubles.map(({ until }) => until ?? NEVER)) };
}

/** What the judge needs of a session's row. */
export const JUDGED_COLUMNS = {
  id: sessions.id,
  project: sessions.project,
  sourceId: sessions.sourceId,
  troubles: sessions.troubles,
  shown: { status: sessions.status, reason: sessions.reason, activity: sessions.activity, live: sessions.live },
};

export type JudgedRow = SelectResultFields<typeof JUDGED_COLUMNS>;

export interface Judgement {
  columns: Partial<typeof sessions.$inferSelect> & { id: string };
  /** The session now shows something else. */
  isNews: boolean;
}

/** For sessions that the caller has locked. It stores nothing. */
export async function judgeSessions(
  tx: Db,
  judged: (JudgedRow & { state: SessionState })[],
  settings: Settings,
  moment: Moment,
): Promise<Judgement[]> {
  if (judged.length === 0) return [];
  const found = await tx
    .select()
    .from(sources)
    .where(
      isAnyOf(
        sources.id,
        judged.map(({ sourceId }) => sourceId),
      ),
    );
  const sourceOf = new Map(found.map((source) => [source.id, source]));
  const rulesOf = rulesFrom(settings);

  return judged.map(({ id, project, sourceId, state, shown, troubles: earlier }) => {
    const stored = sourceOf.get(sourceId) as (typeof found)[number];
    const { hostId, kind, takesInput, lastSessionId } = stored;
    const source = { isProcess: kind !== 'file', awaitsInput: takesInput && (lastSessionId ?? id) === id, ...stored };
    const rules = rulesOf(project);
    const verdict = judge(state, source, { ...moment, limits: rules.stuck });
    const troubles = troublesOf(
      { id, hostId, state, source, verdict, rules, now: moment.now },
      (earlier ?? []) as SessionTrouble[],
    );
    const { status, reason = null, activity = null, live, reviewAt, detailKey } = verdict;
    return {
      columns: { id, hostId, status, reason, activity, live, reviewAt, detailKey, ...troubleColumns(troubles) },
      isNews: !isSameData(shown, { status, reason, activity, live }),
    };
  });
}

export const newsAmong = (judgements: Judgement[]): string[] =>
  judgements.flatMap(({ columns, isNews }) => (isNews ? columns.id : []));

/** Judges the sessions whose time has come. Several servers may do so at once. Returns those that changed. */
export async function reviewDueSessions(db: Db, moment: Moment): Promise<string[]> {
  const changed: string[] = [];
  for (let count = REVIEW_BATCH; count === REVIEW_BATCH; ) {
    count = await db.transaction(async (tx) => {
      const due = await tx
        .select(JUDGED_COLUMNS)
        .from(sessions)
        .where(lte(sessions.reviewAt, moment.now))
        .orderBy(sessions.reviewAt)
        .limit(REVIEW_BATCH)
        .for('no key update', { skipLocked: true });
      if (due.length === 0) return 0;
      const judgements = await judgeSessions(tx, await withStates(tx, due), await loadSettings(tx), moment);
      await updateRows(
        tx,
        sessions,
        judgements.map(({ columns }) => columns),
        ['id'],
      );
      changed.push(...newsAmong(judgements));
      return due.length;
    });
  }
  return changed;
}
