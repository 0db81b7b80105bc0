import type { Db } from '@/db/database';
import { compoundKey } from '@/lib/base/collections';
import type { PlacedEvent, ReceivedEvent } from '@/lib/events/event';
import { droppedAmong, loadEventsByKey, loadPending } from '@/lib/events/store';
import { projectNamesOf } from '@/lib/projects/names';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import { currentSourceId } from '@/lib/sessions/fold/state';
import type { LockedSession } from '@/lib/sessions/store/sessions';
import type { Settings } from '@/lib/settings/settings';
import { type Deferred, shouldDefer } from './deferral';
import { foldEnd, foldWhole } from './fold-session';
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
  deferred: Deferred[];
  /** Every locked session whose state has all of its events, as it is after the fold. */
  current: SessionToEvaluate[];
  /** Returns true if the event was in the session's timeline before this batch. */
  wasKnown(sessionId: string, key: string): boolean;
}

/** Leaves out the events that retention has dropped, which were counted when they first came. */
export async function withoutDropped(
  tx: Db,
  sessions: LockedSession[],
  received: Map<string, ReceivedEvent[]>,
): Promise<Map<string, ReceivedEvent[]>> {
  const kept = new Map(received);
  for (const { id, droppedUpTo } of sessions) {
    const own = received.get(id);
    if (droppedUpTo === 0 || !own?.length) continue;
    const dropped = await droppedAmong(
      tx,
      id,
      own.map(({ event }) => event.key),
    );
    kept.set(
      id,
      own.filter(({ event }) => !dropped.has(event.key)),
    );
  }
  return kept;
}

type Outcome = Pick<SessionUpdate, 'change' | 'isCorrection'> | 'unchanged' | 'deferred';

async function foldSession(
  tx: Db,
  session: LockedSession,
  known: PlacedEvent[],
  received: ReceivedEvent[],
): Promise<Outcome> {
  const { id, state, shown, refoldAt } = session;
  let events = received.map(({ event }) => event);
  let change = state && refoldAt === null ? await foldEnd(tx, id, state, known, events) : undefined;
  if (change?.changed.length === 0) return 'unchanged';
  if (!change) {
    if (await shouldDefer(tx, { session, received })) return 'deferred';
    if (refoldAt !== null) events = [...(await loadPending(tx, id)), ...events];
    change = await foldWhole(tx, session, events);
  }
  // Applying newer rules to a session that has ended, or importing its file again, is not news.
  return { change, isCorrection: state !== undefined && !shown.live && events.every(({ history }) => history) };
}

/** Works out what the received events change in each session. It only reads from the database. */
export async function foldSessions(
  tx: Db,
  sessions: LockedSession[],
  received: Map<string, ReceivedEvent[]>,
  settings: Settings,
): Promise<Folded> {
  const keys = sessions.flatMap(({ id, state }) =>
    (state ? (received.get(id) ?? []) : []).map(({ event }) => ({ sessionId: id, key: event.key })),
  );
  const known = await loadEventsByKey(tx, keys);
  const knownKeys = new Set([...known].flatMap(([id, events]) => events.map(({ key }) => compoundKey(id, key))));
  const names = projectNamesOf(settings);
  const folded: Folded = {
    updates: [],
    deferred: [],
    current: [],
    wasKnown: (id, key) => knownKeys.size > 0 && knownKeys.has(compoundKey(id, key)),
  };

  for (const before of sessions) {
    const own = received.get(before.id);
    const outcome = own ? await foldSession(tx, before, known.get(before.id) ?? [], own) : 'unchanged';
    if (outcome === 'deferred') folded.deferred.push({ session: before, received: own ?? [] });
    else if (outcome === 'unchanged') {
      if (before.state && before.refoldAt === null) folded.current.push({ ...before, state: before.state });
    } else {
      const { change, isCorrection } = outcome;
      const { state } = change;
      const [project, sourceId] = [names.current(state.facts?.project), currentSourceId(state) ?? before.sourceId];
      folded.updates.push({ before, change, project, sourceId, isCorrection });
      folded.current.push({ ...before, state, project, sourceId, isCorrection });
    }
  }
  return folded;
}
