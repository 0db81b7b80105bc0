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

/** Call this for events that need the whole session to be folded again. */
export async function shouldDefer(tx: Db, { session, received }: Deferred): Promise<boolean> {
  const stored = (session.state?.timelineEnd.seq ?? 0) - session.droppedUpTo;
  if (received.length === 0 || stored <= FOLDED_AT_ONCE) return false;
  if (!received.every(({ hasSourceEnded }) => hasSourceEnded)) return true;
  return stored > WORTH_FOLDING * (received.length + (await countPending(tx, session.id)));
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

/**
 * A session that a batch locks without bringing it events has a source that ended or came back, so its backlog need wait
 * no longer. The fold is left to the background, which knows whether the backlog is set aside.
 */
export async function makeBacklogsDue(tx: Db, withoutEvents: LockedSession[], now: number): Promise<void> {
  const rows = withoutEvents.flatMap(({ id, refoldAt }) =>
    refoldAt !== null && refoldAt > now ? { id, refoldAt: now } : [],
  );
  await updateRows(tx, sessions, rows, ['id']);
}
