import type { Db } from '@/db/database';
import { compoundKey } from '@/lib/base/collections';
import { RESUMED_CONVERSATION } from '@/lib/costs/ledger/context';
import type { ReceivedEvent } from '@/lib/events/event';
import { append, type Extension, rebuild } from '@/lib/events/extend';
import { loadAllEvents, loadEventsByKey } from '@/lib/events/store';
import { projectNamesOf } from '@/lib/projects/names';
import { changesOf, type SessionChanges } from '@/lib/sessions/fold/changes';
import { currentSourceId, NEW_STATE, type SessionState, STATE_VERSION } from '@/lib/sessions/fold/state';
import type { LockedSession, StatusRow } from '@/lib/sessions/store/sessions';
import type { Settings } from '@/lib/settings/settings';

/** A session as it was, what the batch changes, and the project and source that it then has. */
export interface SessionUpdate {
  before: LockedSession;
  change: SessionChanges;
  project: string;
  sourceId: string;
}

export interface Folded {
  updates: SessionUpdate[];
  /** Every locked session that has a state, as it is after the fold. */
  current: (StatusRow & { state: SessionState })[];
  /** None of the events to store is stored already. */
  areAllNew: boolean;
  /** Returns true if the event was stored before this batch. */
  wasKnown(sessionId: string, key: string): boolean;
}

function foldWhole(id: string, timeline: Extension): SessionChanges {
  const changes = changesOf(id, NEW_STATE, timeline);
  return changes.state.conversation.wasMisread
    ? changesOf(id, { ...NEW_STATE, conversation: RESUMED_CONVERSATION }, timeline)
    : changes;
}

/** Events that arrive in order are folded onto the session's state. A late event makes the whole session be folded again. */
async function foldEvents(
  tx: Db,
  sessions: LockedSession[],
  received: Map<string, ReceivedEvent[]>,
): Promise<Pick<Folded, 'areAllNew' | 'wasKnown'> & { changes: SessionChanges[] }> {
  const eventsOf = (id: string): ReceivedEvent['event'][] => received.get(id)?.map((item) => item.event) ?? [];
  const keys = sessions.flatMap(({ id, state }) =>
    state ? eventsOf(id).map(({ key }) => ({ sessionId: id, key })) : [],
  );
  const known = await loadEventsByKey(tx, keys);

  const changes: SessionChanges[] = [];
  const late: LockedSession[] = [];
  for (const session of sessions) {
    const { id, state } = session;
    const extension = state?.version === STATE_VERSION && append(state.timelineEnd, known.get(id) ?? [], eventsOf(id));
    const change = state && extension && changesOf(id, state, extension);
    if (!change || change.state.conversation.wasMisread) late.push(session);
    else if (change.events.length > 0) changes.push(change);
  }

  const stored = await loadAllEvents(
    tx,
    late.filter(({ state }) => state).map(({ id }) => id),
  );
  for (const { id } of late) changes.push(foldWhole(id, rebuild(stored.get(id) ?? [], eventsOf(id))));

  const knownKeys = new Set([...known].flatMap(([id, events]) => events.map(({ key }) => compoundKey(id, key))));
  return {
    changes,
    areAllNew: known.size + stored.size === 0,
    wasKnown: (sessionId, key) => knownKeys.has(compoundKey(sessionId, key)),
  };
}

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
    };
  });
  const current = [
    ...updates.map(({ before, change: { state }, project, sourceId }) => ({ ...before, state, project, sourceId })),
    ...sessions.flatMap(({ state, ...row }) => (state && !changeOf.has(row.id) ? { state, ...row } : [])),
  ];
  return { updates, current, ...known };
}
