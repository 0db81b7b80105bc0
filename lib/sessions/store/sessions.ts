import { and, sql } from 'drizzle-orm';
import { insertRows, isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { eventContents, events, searchTexts } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/group';
import { UNKNOWN_PROJECT } from '@/lib/projects/names';
import { currentSourceId, lastRunOf, type SessionState } from '../fold/state';
import { spanOf } from '../fold/times';
import { isUnattended } from '../status/judge';

export interface LockedSession {
  id: string;
  project: string;
  sourceId: string;
  revision: number;
  sharesMessages: boolean;
  purgedAt: number | null;
  priceEdition: string | null;
  toolCalls: number;
  toolErrors: number;
  state: SessionState | null;
}

export interface Newcomer {
  id: string;
  hostId: string;
  sourceId: string;
}

/** Creates those that are missing and locks all, in the order of their ids so that transactions queue. */
export async function lockSessions(
  tx: Db,
  newcomers: Newcomer[],
  otherIds: string[],
  now: number,
): Promise<LockedSession[]> {
  const blanks = newcomers
    .toSorted((a, b) => byText(a.id, b.id))
    .map((newcomer) => ({ ...newcomer, project: UNKNOWN_PROJECT, startedAt: now, lastEventAt: now }));
  await insertRows(tx, sessions, blanks, { on: ['id'] });

  const ids = [...newcomers.map(({ id }) => id), ...otherIds];
  if (ids.length === 0) return [];
  const { id, project, sourceId, revision, sharesMessages, purgedAt, priceEdition, toolCalls, toolErrors, state } =
    sessions;
  const locked = await tx
    .select({ id, project, sourceId, revision, sharesMessages, purgedAt, priceEdition, toolCalls, toolErrors, state })
    .from(sessions)
    .where(isAnyOf(id, ids))
    .orderBy(id)
    .for('no key update');
  return locked as LockedSession[];
}

export async function storeStates(tx: Db, changed: (LockedSession & { state: SessionState })[]): Promise<void> {
  const rows = changed.map(({ id, project, sourceId, revision, toolCalls, toolErrors, state }) => ({
    id,
    toolCalls,
    toolErrors,
    state,
    revision,
    sourceId: currentSourceId(state) ?? sourceId,
    project,
    ...(state.facts && spanOf(state.facts.times)),
    model: state.facts?.model,
    version: state.facts?.version,
    branch: state.facts?.branch,
    initKey: state.facts?.initKey,
    unattended: isUnattended(state),
    lastRun: lastRunOf(state),
    freshTokens: state.conversation.freshTokens,
    resumedTokens: state.conversation.resumedTokens,
    contextTokens: state.conversation.last?.prompt,
    longestStreak: state.symptoms.longestStreak,
    titleKey: state.facts?.titleKey,
  }));
  await updateRows(tx, sessions, rows, ['id']);
}

/** Only for placeholders, which have no messages and no spend. Returns the ids that were there. */
export async function deleteSessions(tx: Db, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const deleted = await tx.delete(sessions).where(isAnyOf(sessions.id, ids)).returning({ id: sessions.id });
  if (deleted.length === 0) return [];
  await tx.delete(events).where(isAnyOf(events.sessionId, ids));
  await tx.delete(eventContents).where(isAnyOf(eventContents.sessionId, ids));
  await tx.delete(searchTexts).where(isAnyOf(searchTexts.sessionId, ids));
  return deleted.map(({ id }) => id);
}

export async function markRevised(tx: Db, ids: string[]): Promise<void> {
  if (ids.length > 0)
    await tx
      .update(sessions)
      .set({ revision: sql`${sessions.revision} + 1` })
      .where(isAnyOf(sessions.id, ids));
}

export async function sessionsOfSources(tx: Db, sourceIds: string[]): Promise<string[]> {
  if (sourceIds.length === 0) return [];
  const found = await tx.select({ id: sessions.id }).from(sessions).where(isAnyOf(sessions.sourceId, sourceIds));
  return found.map(({ id }) => id);
}

export async function sourcesWithLiveSessions(db: Db, sourceIds: string[]): Promise<Set<string>> {
  if (sourceIds.length === 0) return new Set();
  const found = await db
    .select({ id: sessions.sourceId })
    .from(sessions)
    .where(and(isAnyOf(sessions.sourceId, sourceIds), sessions.live));
  return new Set(found.map(({ id }) => id));
}
