// Folding a long session again takes seconds. Its late events are therefore stored as pending, and folded together in the
// background, so that neither the request nor each further batch pays for the whole session.
import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { SECOND } from '@/lib/base/time';
import type { ReceivedEvent } from '@/lib/events/event';
import { countPending, storePending } from '@/lib/events/store';
import type { LockedSession } from '@/lib/sessions/store/sessions';

/** A session of up to this many events is folded again at once. */
export const FOLDED_AT_ONCE = 2500;

/** A finished file is folded at once if the session has at most this many events for each that it brought. */
const WORTH_FOLDING = 16;

/** A batch this large is part of a backlog, and more will follow. */
const BACKLOG_EVENTS = 100;

export const REFOLD_AFTER_MS = SECOND;
export const REFOLD_AFTER_BACKLOG_MS = 3 * SECOND;

export interface Deferred {
  session: LockedSession;
  received: ReceivedEvent[];
}

const storedCount = ({ state, droppedUpTo }: LockedSession): number => (state?.timelineEnd.seq ?? 0) - droppedUpTo;

/** Call this when a source has ended. `received` is the number of events that came with its end. */
export const isWorthFolding = async (tx: Db, session: LockedSession, received = 0): Promise<boolean> =>
  storedCount(session) <= WORTH_FOLDING * (received + (await countPending(tx, session.id)));

/** Call this for events that need the whole session to be folded again. */
export async function shouldDefer(tx: Db, { session, received }: Deferred): Promise<boolean> {
  if (received.length === 0 || storedCount(session) <= FOLDED_AT_ONCE) return false;
  if (!received.every(({ hasSourceEnded }) => hasSourceEnded)) return true;
  return !(await isWorthFolding(tx, session, received.length));
}

export async function storeDeferred(tx: Db, deferred: Deferred[], now: number): Promise<void> {
  for (const { session, received } of deferred)
    await storePending(
      tx,
      session.id,
      received.map(({ event }) => event),
    );
  const rows = deferred.map(({ session: { id, refoldAt }, received }) => ({
    id,
    refoldAt: received.length >= BACKLOG_EVENTS ? now + REFOLD_AFTER_BACKLOG_MS : (refoldAt ?? now + REFOLD_AFTER_MS),
    receivedAt: now,
    storage: 'rows' as const,
  }));
  await updateRows(tx, sessions, rows, ['id']);
}
