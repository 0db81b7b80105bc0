import type { Db } from '@/db/database';
import { pipelined } from '@/db/transaction';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import type { ReceivedEvent } from '@/lib/events/event';
import { storeContent, storeEvents } from '@/lib/events/store';
import { countShedEvents } from '@/lib/hosts/sources';
import { isErrorEvent } from '@/lib/sessions/fold/outcome';
import { storeRuns } from '@/lib/sessions/store/runs';
import type { LockedSession } from '@/lib/sessions/store/sessions';
import { storeStates } from '@/lib/sessions/store/states';
import { type CallCounts, storeToolCalls } from '@/lib/sessions/store/tool-calls';
import { storeUnknowns } from '@/lib/sessions/store/unknowns';
import { storeWaits } from '@/lib/sessions/store/waits';
import type { Folded } from './fold';

export interface Stored {
  /** The tool calls and tool errors that each session gained. */
  addedCalls: Map<string, CallCounts>;
  /** The sessions in which an event that was already stored gained content. */
  filledIn: string[];
}

/** Returns the source of each new event whose content the agent dropped because its spool was full. */
function sourcesOfShedEvents(received: ReceivedEvent[], { wasKnown }: Folded): string[] {
  const shed = mergeBy(
    received.filter(({ sessionId, event }) => event.withheld === 'spool' && !wasKnown(sessionId, event.key)),
    ({ sessionId, event }) => compoundKey(sessionId, event.key),
    (first) => first,
  );
  return shed.map(({ sourceId }) => sourceId);
}

/** Stores the events and their content, with the states, runs and tool calls that the fold derived from them. */
export async function storeFolded(
  tx: Db,
  sessions: LockedSession[],
  received: ReceivedEvent[],
  folded: Folded,
  now: number,
): Promise<Stored> {
  const changes = folded.updates.map(({ change }) => change);
  const newIds = new Set(sessions.flatMap(({ id, state }) => (state ? [] : id)));
  const purgedIds = new Set(sessions.flatMap(({ id, purgedAt }) => (purgedAt === null ? [] : id)));
  const withContent = received.filter(({ sessionId }) => !purgedIds.has(sessionId));
  const toStore = changes.flatMap(({ id, events }) =>
    events.map((event) => ({ sessionId: id, event, isError: isErrorEvent(event.meta) })),
  );

  const [addedCalls, filledIn] = await pipelined(
    storeToolCalls(tx, changes, (id) => newIds.has(id)),
    storeContent(tx, withContent, folded.wasKnown, now),
    storeEvents(tx, toStore, folded.areAllNew),
    storeStates(tx, changes),
    storeRuns(tx, changes),
    storeWaits(tx, changes),
    storeUnknowns(
      tx,
      folded.updates.flatMap(({ before, change }) =>
        isSameData(before.state?.unknowns ?? [], change.state.unknowns) ? [] : change,
      ),
    ),
    countShedEvents(tx, sourcesOfShedEvents(received, folded)),
  );
  return { addedCalls, filledIn };
}
