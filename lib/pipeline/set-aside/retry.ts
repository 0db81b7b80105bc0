import { and, eq, ne, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { isCausedByData } from '@/db/failure';
import { sessions } from '@/db/schema/sessions';
import { setAside } from '@/db/schema/set-aside';
import { retryingTransaction } from '@/db/transaction';
import { distinctValues } from '@/lib/base/collections';
import { AppError, isAppError } from '@/lib/base/errors';
import { MINUTE } from '@/lib/base/time';
import { lockStale, repriceSessions } from '@/lib/costs/store/reprice';
import type { ServerTime } from '@/lib/hosts/presence';
import { NEW_STATE } from '@/lib/sessions/fold/state';
import { lockSessions, sessionsOfSources } from '@/lib/sessions/store/sessions';
import { loadSettings } from '@/lib/settings/store';
import { reasonOf } from '../failure-reason';
import { storeInTransaction } from '../ingest/ingest';
import { validateBatch } from '../ingest/validate';
import { runIngestStages } from '../stages';
import { areReadable } from './conditions';
import { findUntriedSince, hasKey, takeBatch } from './store';

/** What is set aside is tried again this often, in case its cause has passed. */
export const RETRY_EVERY_MS = 10 * MINUTE;

/** No rules have this version, so the fold starts again from the session's first event. */
const UNKNOWN_STATE = { ...NEW_STATE, version: 0 };

export const retryResultSchema = z.object({
  succeeded: z.boolean(),
  reason: z.string().nullable().describe('Why some of the work is still set aside.'),
});

export type RetryResult = z.infer<typeof retryResultSchema>;

interface Retried {
  /** The sessions that changed. */
  sessionIds: string[];
  /** Why some of the work is still set aside. */
  reason: string | null;
}

/** Derives the sessions from their stored events alone, because a stored state may be what failed. */
async function rebuild(tx: Db, ids: string[], time: ServerTime): Promise<string[]> {
  const rows = await lockSessions(tx, [], ids, time.now);
  const marks = await tx
    .delete(setAside)
    .where(and(isAnyOf(setAside.sessionId, ids), ne(setAside.step, 'ingest')))
    .returning();
  const withLostConditions = [
    ...marks.flatMap(({ sessionId, step }) => (step === 'alerts' ? sessionId : [])),
    ...rows.flatMap(({ id, conditions }) => (areReadable(conditions) ? [] : id)),
  ];
  const locked = rows.map((row) => ({
    ...row,
    state: UNKNOWN_STATE,
    conditions: withLostConditions.includes(row.id) ? null : row.conditions,
  }));
  const nothingNew = new Map(locked.map(({ id }) => [id, []]));
  const { sessionIds: changed } = await runIngestStages(tx, locked, nothingNew, await loadSettings(tx), time);
  // Deriving an ended session again raises no alert, but a lost condition may never have been sent. The next review of
  // deadlines therefore finds these as new.
  await tx
    .update(sessions)
    .set({ conditions: null, conditionsUntil: null, reviewAt: time.now })
    .where(isAnyOf(sessions.id, withLostConditions));
  return [...changed, ...(await repriceSessions(tx, await lockStale(tx, isAnyOf(sessions.id, ids))))];
}

async function storeAgain(tx: Db, sessionId: string, key: string, time: ServerTime): Promise<string[]> {
  const taken = await takeBatch(tx, sessionId, key);
  if (!taken) return [];
  const batch = validateBatch(taken.batch);
  const [invalid] = [...batch.failedParts, ...batch.rejected];
  if (invalid) throw new AppError('invalid_request', invalid.reason);
  return (await storeInTransaction(tx, [{ ...batch, token: taken.batch.token }], time, taken.receivedAt)).sessionIds;
}

/** Does again all that was set aside for a session. Returns undefined if there is nothing. */
export async function retrySetAside(db: Db, sessionId: string, now: number): Promise<Retried | undefined> {
  // The session's agent was not heard while its events were set aside, which must not make the run count as lost.
  const time: ServerTime = { now, listeningSince: now };
  const isOwn = eq(setAside.sessionId, sessionId);
  const rows = await db
    .select({ key: setAside.key, sourceId: setAside.sourceId })
    .from(setAside)
    .where(isOwn)
    .orderBy(setAside.at);
  if (rows.length === 0) return undefined;
  const retried: Retried = { sessionIds: [sessionId], reason: null };

  async function attempt(rowsConcerned: SQL | undefined, work: (tx: Db) => Promise<string[]>): Promise<void> {
    try {
      retried.sessionIds.push(...(await retryingTransaction(db, work)));
    } catch (error) {
      if (!isCausedByData(error)) throw error;
      retried.reason = isAppError(error) ? error.message : reasonOf(error);
      await db.update(setAside).set({ reason: retried.reason }).where(rowsConcerned);
    }
  }

  // The time is noted first, so that a session which fails in any way does not keep the others from their turn.
  await db.update(setAside).set({ triedAt: now }).where(isOwn);
  // Storing a source's events also evaluates its other sessions, so one of those may be what failed.
  const related = await sessionsOfSources(db, distinctValues(rows.map(({ sourceId }) => sourceId)));
  await attempt(isOwn, (tx) => rebuild(tx, [sessionId, ...related], time));
  if (retried.reason === null)
    for (const { key } of rows) await attempt(hasKey(sessionId, key), (tx) => storeAgain(tx, sessionId, key, time));
  return { ...retried, sessionIds: distinctValues(retried.sessionIds) };
}

/** Tries one session again that is due. It returns no ids when none is left. */
export async function retryStep(db: Db, now: number): Promise<string[]> {
  const id = await findUntriedSince(db, now - RETRY_EVERY_MS);
  return (id !== undefined && (await retrySetAside(db, id, now))?.sessionIds) || [];
}
