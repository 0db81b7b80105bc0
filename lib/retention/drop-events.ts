// Drops the events of old sessions. Their rows, outcomes, output and costs stay.
import { and, eq, isNull, lte, not, or, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { isNotSetAsideBy } from '@/db/schema/set-aside';
import { toIso } from '@/lib/base/time';
import { dropEvents } from '@/lib/events/store';
import { STATE_VERSION } from '@/lib/sessions/fold/state';
import { resetCheckpoints } from '@/lib/sessions/store/checkpoints';
import { requireStates } from '@/lib/sessions/store/states';

const SESSIONS_PER_STEP = 10;

/** A session's age counts from when its last event arrived, so that an imported old log is kept as long as a new one. */
export const hasEventsOnlyUpTo = (cutOff: number): SQL | undefined =>
  and(
    sql`${sessions.storage} <> 'dropped'`,
    not(sessions.live),
    lte(sessions.lastEventAt, cutOff),
    or(isNull(sessions.receivedAt), lte(sessions.receivedAt, cutOff)),
  );

/** A session is compacted and brought up to date first, because nothing can be derived again afterwards. */
const isReady = and(
  eq(sessions.storage, 'chunks'),
  eq(sessions.stateVersion, STATE_VERSION),
  isNull(sessions.refoldAt),
  isNotSetAsideBy('compact'),
);

/** Locks the next sessions whose events are to be dropped. */
export const lockDroppable = (tx: Db, cutOff: number, among?: SQL): Promise<{ id: string }[]> =>
  tx
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(hasEventsOnlyUpTo(cutOff), isReady, among))
    .limit(SESSIONS_PER_STEP)
    .for('no key update', { skipLocked: true });

export async function dropEventsOf(tx: Db, locked: { id: string }[], cutOff: number): Promise<string[]> {
  for (const { id, state } of await requireStates(tx, locked)) {
    await resetCheckpoints(tx, id, state);
    await dropEvents(tx, id);
    await tx
      .update(sessions)
      .set({
        storage: 'dropped',
        droppedUpTo: state.timelineEnd.seq,
        expiredUpTo: sql`greatest(${sessions.expiredUpTo}, ${toIso(cutOff)})`,
        revision: sql`${sessions.revision} + 1`,
      })
      .where(eq(sessions.id, id));
  }
  return locked.map(({ id }) => id);
}
