import { and, isNotNull, isNull, lt, lte, not, or, type SQL, sql } from 'drizzle-orm';
import type { SelectResultFields } from 'drizzle-orm/query-builders/select.types';
import { insertRows, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { isNotSetAsideBy } from '@/db/schema/set-aside';
import { byText } from '@/lib/base/collections';
import { deleteEvents } from '@/lib/events/store';
import { UNKNOWN_PROJECT } from '@/lib/projects/names';
import { currentRun, numberOf, type SessionState, STATE_VERSION } from '../fold/state';
import { spanOf } from '../fold/times';
import { isUnattended } from '../status/derive';

/** The columns that are needed to evaluate a session's status. */
export const STATUS_COLUMNS = {
  id: sessions.id,
  project: sessions.project,
  sourceId: sessions.sourceId,
  conditions: sessions.conditions,
  shown: {
    status: sessions.status,
    reason: sessions.reason,
    activity: sessions.activity,
    live: sessions.live,
    openWaits: sessions.openWaits,
  },
};

export type StatusRow = SelectResultFields<typeof STATUS_COLUMNS>;

const LOCKED_COLUMNS = {
  ...STATUS_COLUMNS,
  revision: sessions.revision,
  sharesMessages: sessions.sharesMessages,
  purgedAt: sessions.purgedAt,
  priceVersion: sessions.priceVersion,
  settlesByTurn: sessions.settlesByTurn,
  toolCalls: sessions.toolCalls,
  toolErrors: sessions.toolErrors,
  storage: sessions.storage,
  droppedUpTo: sessions.droppedUpTo,
  receivedAt: sessions.receivedAt,
  refoldAt: sessions.refoldAt,
};

type LockedRow = SelectResultFields<typeof LOCKED_COLUMNS>;

/** A session has no state yet in the transaction that creates it. */
export type LockedSession = LockedRow & { state?: SessionState };

export interface NewSession {
  id: string;
  hostId: string;
  sourceId: string;
}

const lockById = preparedForIds((db, ids) =>
  db.select(LOCKED_COLUMNS).from(sessions).where(isAnyOf(sessions.id, ids)).orderBy(sessions.id).for('no key update'),
);

/** Creates the sessions that are missing and locks them all, in the order of their ids to avoid deadlocks. */
export async function lockSessions(
  tx: Db,
  newSessions: NewSession[],
  otherIds: string[],
  now: number,
): Promise<LockedRow[]> {
  const blanks = newSessions
    .toSorted((a, b) => byText(a.id, b.id))
    .map((session) => ({ ...session, project: UNKNOWN_PROJECT, startedAt: now, lastEventAt: now }));
  await insertRows(tx, sessions, blanks, { on: ['id'] });

  const ids = [...newSessions.map(({ id }) => id), ...otherIds];
  return ids.length === 0 ? [] : lockById(tx, ids);
}

/** A session that is live or alerting is left for later, so that newer rules neither open nor resolve an alert for it. */
const isOutdated = (now: number): SQL | undefined =>
  and(
    lt(sessions.stateVersion, STATE_VERSION),
    not(sessions.live),
    isNotSetAsideBy('rederive'),
    or(isNull(sessions.conditionsUntil), lte(sessions.conditionsUntil, now)),
  );

export const countOutdated = (db: Db, now: number): Promise<number> => db.$count(sessions, isOutdated(now));

/** Locks some of the sessions that older rules derived. Several servers may do so at once. */
export function lockOutdated(tx: Db, limit: number, now: number, among?: SQL): Promise<LockedRow[]> {
  return tx
    .select(LOCKED_COLUMNS)
    .from(sessions)
    .where(and(isOutdated(now), among))
    .limit(limit)
    .for('no key update', { skipLocked: true });
}

/** Locks the session whose pending events have been due for longest. Several servers may do so at once. */
export function lockDueForRefold(tx: Db, now: number, among?: SQL): Promise<LockedRow[]> {
  return tx
    .select(LOCKED_COLUMNS)
    .from(sessions)
    .where(and(lte(sessions.refoldAt, now), isNotSetAsideBy('refold'), among))
    .orderBy(sessions.refoldAt)
    .limit(1)
    .for('no key update', { skipLocked: true });
}

/** Returns the parts of a state that lists, filters and sums read from the session's row. */
export function columnsOf(state: SessionState): Partial<typeof sessions.$inferSelect> {
  const { facts, conversation } = state;
  return {
    reportedProject: facts?.project,
    model: facts?.model,
    provider: facts?.provider,
    stateVersion: state.version,
    version: facts?.version,
    branch: facts?.branch,
    initKey: facts?.initKey,
    titleKey: facts?.titleKey,
    unattended: isUnattended(state),
    // A log of results alone, as `--output-format json` writes, shows no tool calls.
    isOutputKnown: facts?.reportsOutput === true && facts.lastMessageId !== undefined,
    lastRun: numberOf(currentRun(state)),
    hasEarlierRuns: state.isTakenOver || numberOf(state.run) > 1,
    freshTokens: conversation.freshTokens,
    resumedTokens: conversation.resumedTokens,
    contextTokens: conversation.last?.prompt,
    longestStreak: state.symptoms.longestStreak,
    ...(facts && spanOf(facts.times)),
  };
}

/** Use this only for placeholder sessions, which have no messages and no spend. It returns the ids that existed. */
export async function deleteSessions(tx: Db, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const deleted = await tx.delete(sessions).where(isAnyOf(sessions.id, ids)).returning({ id: sessions.id });
  if (deleted.length === 0) return [];
  await deleteEvents(tx, ids);
  return deleted.map(({ id }) => id);
}

export async function markRevised(tx: Db, ids: string[]): Promise<void> {
  if (ids.length > 0)
    await tx
      .update(sessions)
      .set({ revision: sql`${sessions.revision} + 1` })
      .where(isAnyOf(sessions.id, ids));
}

/** An observer is not its session's source, so the session that it last reported on is included. */
export async function sessionsOfSources(tx: Db, sourceIds: string[]): Promise<string[]> {
  if (sourceIds.length === 0) return [];
  const found = await tx
    .select({ id: sql<string | null>`${sessions.id}` })
    .from(sessions)
    .where(isAnyOf(sessions.sourceId, sourceIds))
    .union(tx.select({ id: sources.lastSessionId }).from(sources).where(isAnyOf(sources.id, sourceIds)));
  return found.flatMap(({ id }) => id ?? []);
}

const selectLiveSources = preparedForIds((db, ids) =>
  db
    .select({ id: sessions.sourceId })
    .from(sessions)
    .where(and(isAnyOf(sessions.sourceId, ids), or(sessions.live, isNotNull(sessions.refoldAt)))),
);

export async function sourcesWithLiveSessions(db: Db, sourceIds: string[]): Promise<Set<string>> {
  return new Set(sourceIds.length === 0 ? [] : (await selectLiveSources(db, sourceIds)).map(({ id }) => id));
}

export async function existingSessions(db: Db, ids: string[]): Promise<string[]> {
  return (await db.select({ id: sessions.id }).from(sessions).where(isAnyOf(sessions.id, ids))).map(({ id }) => id);
}
