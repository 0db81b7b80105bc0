import type { Db } from '@/db/database';
import { compoundKey } from '@/lib/base/collections';
import { RESUMED_CONVERSATION } from '@/lib/costs/ledger/context';
import { append, type Extension, rebuild } from '@/lib/events/extend';
import { loadAllEvents, loadEventsByKey } from '@/lib/events/store/events';
import { changesOf, type SessionChanges } from '@/lib/sessions/fold/changes';
import { NEW_STATE, STATE_VERSION } from '@/lib/sessions/fold/state';
import type { LockedSession } from '@/lib/sessions/store/sessions';
import type { Copy } from './ingest/unpack';

/** A session as it was, what the batch changes, and the project and source that it then has. */
export interface Pair {
  before: LockedSession;
  change: SessionChanges;
  project: string;
  sourceId: string;
}

export interface Plan {
  changes: SessionChanges[];
  /** None of the events to store is stored already. */
  areAllNew: boolean;
  wasKnown(sessionId: string, key: string): boolean;
}

function foldWhole(id: string, timeline: Extension): SessionChanges {
  const changes = changesOf(id, NEW_STATE, timeline);
  return changes.state.conversation.wasMisread
    ? changesOf(id, { ...NEW_STATE, conversation: RESUMED_CONVERSATION }, timeline)
    : changes;
}

/** Folds copies that come in order onto each session's state, and folds the whole session again for any that do not. */
export async function planChanges(tx: Db, sessions: LockedSession[], copies: Map<string, Copy[]>): Promise<Plan> {
  const eventsOf = (id: string): Copy['event'][] => copies.get(id)?.map((copy) => copy.event) ?? [];
  const keys = sessions.flatMap(({ id, state }) =>
    state ? eventsOf(id).map(({ key }) => ({ sessionId: id, key })) : [],
  );
  const known = await loadEventsByKey(tx, keys);

  const changes: SessionChanges[] = [];
  const late: LockedSession[] = [];
  for (const session of sessions) {
    const { id, state } = session;
    const extension = state?.version === STATE_VERSION && append(state.tip, known.get(id) ?? [], eventsOf(id));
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
