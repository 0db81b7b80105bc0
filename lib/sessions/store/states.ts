import { insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessionStates } from '@/db/schema/sessions';
import type { SessionState } from '../fold/state';

/**
 * Never join this to the statement that locks the sessions: after waiting for a lock, that would still see the states as
 * they were before.
 */
export async function loadStates(db: Db, sessionIds: string[]): Promise<Map<string, SessionState>> {
  if (sessionIds.length === 0) return new Map();
  const rows = await db.select().from(sessionStates).where(isAnyOf(sessionStates.sessionId, sessionIds));
  return new Map(rows.map(({ sessionId, state }) => [sessionId, state as SessionState]));
}

/** Leaves out a session that has no state, as a placeholder that has just been deleted. */
export async function withStates<Row extends { id: string }>(
  db: Db,
  rows: Row[],
): Promise<(Row & { state: SessionState })[]> {
  const states = await loadStates(
    db,
    rows.map(({ id }) => id),
  );
  return rows.flatMap((row) => {
    const state = states.get(row.id);
    return state ? { state, ...row } : [];
  });
}

export function storeStates(tx: Db, changed: { id: string; state: SessionState }[]): Promise<void> {
  const rows = changed.map(({ id, state }) => ({ sessionId: id, state }));
  return insertRows(tx, sessionStates, rows, { on: ['sessionId'], merge: { state: replace } });
}
