// Folds one session's new events, in the cheapest way that gives the same state as folding all of its events in order.
import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { inSlices, type Sliced } from '@/lib/base/slices';
import { RESUMED_CONVERSATION } from '@/lib/costs/ledger/context';
import type { PlacedEvent, SessionEvent } from '@/lib/events/event';
import { append, CHECKPOINT_EVERY, type Extension, rebuild } from '@/lib/events/extend';
import { rebuildEnd } from '@/lib/events/rebuild-end';
import { loadEventsAfter } from '@/lib/events/store';
import { changesOf, type SessionChanges } from '@/lib/sessions/fold/changes';
import { UNTRUSTED_MESSAGE_IDS } from '@/lib/sessions/fold/message-ids';
import { NEW_STATE, type SessionState, STATE_VERSION } from '@/lib/sessions/fold/state';
import { loadCheckpoints } from '@/lib/sessions/store/checkpoints';
import type { LockedSession } from '@/lib/sessions/store/sessions';

/** The pause is a query, or other servers would take a long fold for a stalled transaction and end it. */
const run = <Result>(tx: Db, work: Sliced<Result>): Promise<Result> => inSlices(work, () => tx.execute(sql`select`));

/** Returns the state to start from again, if a later event showed that earlier ones were read wrongly. */
function correctedStart(start: SessionState, { conversation, messageIds }: SessionState): SessionState | undefined {
  if (messageIds.hasRepeat && !start.messageIds.hasRepeat) return { ...start, messageIds: UNTRUSTED_MESSAGE_IDS };
  return conversation.wasMisread && start.conversation !== RESUMED_CONVERSATION
    ? { ...start, conversation: RESUMED_CONVERSATION }
    : undefined;
}

/** Returns undefined if the events show that earlier ones were read wrongly. */
async function foldOnto(
  tx: Db,
  id: string,
  start: SessionState,
  extension: Extension,
): Promise<SessionChanges | undefined> {
  const changes = await run(tx, changesOf(id, start, extension));
  const { conversation, messageIds } = changes.state;
  return conversation.wasMisread || messageIds.hasRepeat !== start.messageIds.hasRepeat ? undefined : changes;
}

/**
 * Folds events that are in order onto the state, and those that are a little late onto a recent checkpoint. Returns
 * undefined if neither is enough. `known` are the stored versions of the received events.
 */
export async function foldEnd(
  tx: Db,
  id: string,
  state: SessionState,
  known: PlacedEvent[],
  received: SessionEvent[],
): Promise<SessionChanges | undefined> {
  if (state.version !== STATE_VERSION) return undefined;
  // Only a whole fold knows which response an earlier event with an untrusted message id belongs to.
  const { hasUntrusted } = state.messageIds;
  const appended = append(state.timelineEnd, known, received);
  if (appended)
    return hasUntrusted && appended.changed.length > appended.toFold.length
      ? undefined
      : foldOnto(tx, id, state, appended);
  if (hasUntrusted || state.timelineEnd.seq < CHECKPOINT_EVERY) return undefined;

  const oldestKnown = known.reduce((oldest, { seq }) => Math.min(oldest, seq), Number.POSITIVE_INFINITY);
  for (const start of await loadCheckpoints(tx, id)) {
    const { timelineEnd: checkpoint, version } = start;
    if (version !== STATE_VERSION || checkpoint.seq >= oldestKnown) continue;
    const cut = { checkpoint, end: state.timelineEnd, later: await loadEventsAfter(tx, id, checkpoint.seq) };
    const extension = await run(tx, rebuildEnd(cut, known, received));
    if (!extension) continue;
    const changes = await foldOnto(tx, id, start, extension);
    return changes?.state.messageIds.hasUntrusted ? undefined : changes;
  }
  return undefined;
}

/** Where retention has dropped a session's first events, the state that they led to stands in for them. */
async function firstState(tx: Db, { id, droppedUpTo }: LockedSession): Promise<SessionState> {
  if (droppedUpTo === 0) return NEW_STATE;
  const saved = (await loadCheckpoints(tx, id)).find(({ timelineEnd }) => timelineEnd.seq === droppedUpTo);
  if (!saved) throw new Error('The state from before its events were dropped is missing.');
  return { ...NEW_STATE, ...saved, version: STATE_VERSION };
}

/** Folds all of a session's stored events again, together with the received ones. */
export async function foldWhole(tx: Db, session: LockedSession, received: SessionEvent[]): Promise<SessionChanges> {
  const { id, state, droppedUpTo } = session;
  let start = await firstState(tx, session);
  const stored = state ? await loadEventsAfter(tx, id, droppedUpTo) : [];
  const timeline = await run(tx, rebuild(start.timelineEnd, stored, received));
  // Newer rules may mark other results as errors, so those are stored again.
  if (state && state.version !== STATE_VERSION) {
    const changed = new Set(timeline.changed);
    timeline.changed = timeline.toFold.filter((event) => changed.has(event) || event.meta.kind === 'result');
  }
  for (;;) {
    const changes = await run(tx, changesOf(id, start, timeline));
    const corrected = droppedUpTo === 0 && correctedStart(start, changes.state);
    if (!corrected) return changes;
    start = corrected;
  }
}
