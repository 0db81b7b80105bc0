import { insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { sessionStates } from '@/db/schema/sessions';
import type { SessionState } from '../fold/state';

/** The released format stores `timelineEnd` under the key `tip`, and the meter's `segment` under `stretch`. */
interface StoredState extends Omit<SessionState, 'timelineEnd' | 'meter'> {
  tip: SessionState['timelineEnd'];
  meter: Omit<SessionState['meter'], 'segment'> & { stretch: number };
}

declare module '@/db/json' {
  interface JsonTypes {
    sessionState: StoredState;
  }
}

export function toStored({ timelineEnd, meter: { segment, ...meter }, ...state }: SessionState): StoredState {
  return { tip: timelineEnd, meter: { stretch: segment, ...meter }, ...state };
}

export function fromStored({ tip, meter: { stretch, ...meter }, ...state }: StoredState): SessionState {
  return { timelineEnd: tip, meter: { segment: stretch, ...meter }, ...state };
}

const selectStates = preparedForIds((db, ids) =>
  db.select().from(sessionStates).where(isAnyOf(sessionStates.sessionId, ids)),
);

const bySession = (rows: (typeof sessionStates.$inferSelect)[]): Map<string, SessionState> =>
  new Map(rows.map(({ sessionId, state }) => [sessionId, fromStored(state)]));

/**
 * Call this after the sessions are locked, as a statement of its own. Joined to the locking statement, it would read the
 * states as they were before the wait for the lock.
 */
export async function loadStates(db: Db, sessionIds: string[]): Promise<Map<string, SessionState>> {
  return bySession(sessionIds.length === 0 ? [] : await selectStates(db, sessionIds));
}

const isReadable = (state: Partial<StoredState> | null): boolean =>
  Boolean(state?.tip && state.meter && state.health && state.work && state.transcript);

/** Leaves out a state that is damaged. Its session is set aside, and must not fail a page or the work on others. */
export async function loadReadableStates(db: Db, sessionIds: string[]): Promise<Map<string, SessionState>> {
  return bySession((await selectStates(db, sessionIds)).filter(({ state }) => isReadable(state)));
}

const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);

/** Adds each row's state. It leaves out a session that has none to read, such as a placeholder that has just been deleted. */
export async function withStates<Row extends { id: string }>(
  db: Db,
  rows: Row[],
): Promise<(Row & { state: SessionState })[]> {
  const states = await loadReadableStates(db, idsOf(rows));
  return rows.flatMap((row) => {
    const state = states.get(row.id);
    return state ? { state, ...row } : [];
  });
}

/** Adds the state of each session that the caller has locked, all of which must have one. */
export async function requireStates<Row extends { id: string }>(
  tx: Db,
  rows: Row[],
): Promise<(Row & { state: SessionState })[]> {
  const found = await withStates(tx, rows);
  if (found.length < rows.length) throw new Error('The stored state is missing or damaged.');
  return found;
}

export function storeStates(tx: Db, changed: { id: string; state: SessionState }[]): Promise<void> {
  const rows = changed.map(({ id, state }) => ({ sessionId: id, state: toStored(state) }));
  return insertRows(tx, sessionStates, rows, { on: ['sessionId'], merge: { state: replace } });
}
