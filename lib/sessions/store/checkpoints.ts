import { and, desc, eq, gt, lte, or, sql } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessionCheckpoints, sessions } from '@/db/schema/sessions';
import { CHECKPOINT_EVERY } from '@/lib/events/extend';
import type { SessionChanges } from '../fold/changes';
import type { SessionState } from '../fold/state';
import { fromStored, toStored } from './states';

/** An event that is later than these reach makes the whole session be folded again. */
const KEPT_CHECKPOINTS = 4;

const { sessionId, seq } = sessionCheckpoints;

const insertCheckpoints = (tx: Db, id: string, states: SessionState[]): Promise<void> =>
  insertRows(
    tx,
    sessionCheckpoints,
    states.map((state) => ({ sessionId: id, seq: state.timelineEnd.seq, state: toStored(state) })),
  );

export async function storeCheckpoints(tx: Db, changes: SessionChanges[]): Promise<void> {
  for (const { id, checkpoints, refold } of changes) {
    const newest = checkpoints.at(-1)?.timelineEnd.seq;
    if (newest === undefined) continue;
    const isOutdated = or(
      lte(seq, newest - KEPT_CHECKPOINTS * CHECKPOINT_EVERY),
      refold && gt(seq, refold.start.timelineEnd.seq),
    );
    const isAfterDropped = gt(seq, sql`(select dropped_up_to from ${sessions} where id = ${id})`);
    await tx.delete(sessionCheckpoints).where(and(eq(sessionId, id), isOutdated, isAfterDropped));
    await insertCheckpoints(tx, id, checkpoints.slice(-KEPT_CHECKPOINTS));
  }
}

/** Makes this state the only checkpoint. Once a session's events are dropped, it stands in for them. */
export async function resetCheckpoints(tx: Db, id: string, state: SessionState): Promise<void> {
  await tx.delete(sessionCheckpoints).where(eq(sessionId, id));
  await insertCheckpoints(tx, id, [state]);
}

/** Returns the newest first. */
export async function loadCheckpoints(db: Db, id: string): Promise<SessionState[]> {
  const rows = await db.select().from(sessionCheckpoints).where(eq(sessionId, id)).orderBy(desc(seq));
  return rows.map(({ state }) => fromStored(state));
}
