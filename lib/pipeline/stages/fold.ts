import type { Db } from '@/db/database';
import { compoundKey } from '@/lib/base/collections';
import { RESUMED_CONVERSATION } from '@/lib/costs/ledger/context';
import type { PlacedEvent, ReceivedEvent, SessionEvent } from '@/lib/events/event';
import { append, type Extension, rebuild } from '@/lib/events/extend';
import { loadAllEvents, loadEventsByKey } from '@/lib/events/store';
import { projectNamesOf } from '@/lib/projects/names';
import { changesOf, type SessionChanges } from '@/lib/sessions/fold/changes';
import { UNTRUSTED_MESSAGE_IDS } from '@/lib/sessions/fold/message-ids';
import { currentSourceId, NEW_STATE, type SessionState, STATE_VERSION } from '@/lib/sessions/fold/state';
import type { LockedSession } from '@/lib/sessions/store/sessions';
import type { Settings } from '@/lib/settings/settings';
import type { SessionToEvaluate } from './status';

/** A session as it was, what the batch changes, and the project and source that it then has. */
export interface SessionUpdate {
  before: LockedSession;
  change: SessionChanges;
  project: string;
  sourceId: string;
  isCorrection: boolean;
}

export interface Folded {
  updates: SessionUpdate[];
  /** Every locked session that has a state, as it is after the fold. */
  current: SessionToEvaluate[];
  /** None of the events to store is stored already. */
  areAllNew: boolean;
  /** Returns true if the event was stored before this batch. */
  wasKnown(sessionId: string, key: string): boolean;
}

/** Returns the state to start from again, if a later event showed that earlier ones were read wrongly. */
function correctedStart(start: SessionState, { conversation, messageIds }: SessionState): SessionState | undefined {
  if (messageIds.hasRepeat && !start.messageIds.hasRepeat) return { ...start, messageIds: UNTRUSTED_MESSAGE_IDS };
  return conversation.wasMisread && start.conversation !== RESUMED_CONVERSATION
    ? { ...start, conversation: RESUMED_CONVERSATION }
    : undefined;
}

function foldWhole(id: string, timeline: Extension, start: SessionState = NEW_STATE): SessionChanges {
  const changes = changesOf(id, start, timeline);
  const corrected = correctedStart(start, changes.state);
  return corrected ? foldWhole(id, timeline, corrected) : changes;
}

/** Returns undefined if the events cannot be folded onto the state as it is. */
function foldAtEnd(
  id: string,
  state: SessionState,
  known: PlacedEvent[],
  received: SessionEvent[],
): SessionChanges | undefined {
  const extension = state.version === STATE_VERSION && append(state.timelineEnd, known, received);
  if (!extension) return undefined;
  // Only the fold knows which response an earlier event with an untrusted message id belongs to.
  if (state.messageIds.hasUntrusted && extension.toStore.length > extension.toFold.length) return undefined;
  const changes = changesOf(id, state, extension);
  const { conversation, messageIds } = changes.state;
  return conversation.wasMisread || messageIds.hasRepeat !== state.messageIds.hasRepeat ? undefined : changes;
}

/** Events that arrive in order are folded onto the session's state. A late event makes the whole session be folded again. */
async function foldEvents(
  tx: Db,
  sessions: LockedSession[],
  received: Map<string, ReceivedEvent[]>,
): Promise<Pick<Folded, 'areAllNew' | 'wasKnown'> & { changes: SessionChanges[] }> {
  const eventsOf = (id: string): SessionEvent[] => received.get(id)?.map((item) => item.event) ?? [];
  const keys = sessions.flatMap(({ id, state }) =>
    state ? eventsOf(id).map(({ key }) => ({ sessionId: id, key })) : [],
  );
  const known = await loadEventsByKey(tx, keys);

  const changes: SessionChanges[] = [];
  const late: LockedSession[] = [];
  for (const session of sessions) {
    const { id, state } = session;
    const change = state && foldAtEnd(id, state, known.get(id) ?? [], eventsOf(id));
    if (!change) late.push(session);
    else if (change.events.length > 0) changes.push(change);
  }

  const stored = await loadAllEvents(
    tx,
    late.filter(({ state }) => state).map(({ id }) => id),
  );
  for (const { id, state } of late) {
    const timeline = rebuild(stored.get(id) ?? [], eventsOf(id));
    // Newer rules may mark other results as errors, so those are stored again.
    const outdated =
      state && state.version !== STATE_VERSION ? timeline.toFold.filter(({ meta }) => meta.kind === 'result') : [];
    changes.push(foldWhole(id, { ...timeline, toStore: [...new Set([...timeline.toStore, ...outdated])] }));
  }

  const knownKeys = new Set([...known].flatMap(([id, events]) => events.map(({ key }) => compoundKey(id, key))));
  return {
    changes,
    areAllNew: known.size + stored.size === 0,
    wasKnown: (sessionId, key) => knownKeys.has(compoundKey(sessionId, key)),
  };
}

/** Applying newer rules to a session that has ended, or importing its file again, is not news. */
const isCorrection = ({ state, shown }: LockedSession, received: ReceivedEvent[]): boolean =>
  state !== undefined && !shown.live && received.every(({ event }) => event.history);

/** Works out what the received events change in each session. It only reads from the database. */
export async function foldSessions(
  tx: Db,
  sessions: LockedSession[],
  received: Map<string, ReceivedEvent[]>,
  settings: Settings,
): Promise<Folded> {
  const { changes, ...known } = await foldEvents(
    tx,
    sessions.filter(({ id }) => received.has(id)),
    received,
  );
  const names = projectNamesOf(settings);
  const changeOf = new Map(changes.map((change) => [change.id, change]));
  const updates = sessions.flatMap((before): SessionUpdate | [] => {
    const change = changeOf.get(before.id);
    if (!change) return [];
    const { state } = change;
    return {
      before,
      change,
      project: names.current(state.facts?.project),
      sourceId: currentSourceId(state) ?? before.sourceId,
      isCorrection: isCorrection(before, received.get(before.id) ?? []),
    };
  });
  const current = [
    ...updates.map(({ before, change: { state }, project, sourceId, isCorrection }) => ({
      ...before,
      state,
      project,
      sourceId,
      isCorrection,
    })),
    ...sessions.flatMap(({ state, ...row }) => (state && !changeOf.has(row.id) ? { state, ...row } : [])),
  ];
  return { updates, current, ...known };
}
