import { CHUNK_ITEMS } from '@/db/chunks';
import type { Db } from '@/db/database';
import { pipelined } from '@/db/transaction';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import type { PlacedEvent, ReceivedEvent } from '@/lib/events/event';
import { type ContentPlan, deletePending, storeContent, storeEvents, type TimelineWrite } from '@/lib/events/store';
import { countShedEvents } from '@/lib/hosts/sources';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import { isErrorEvent } from '@/lib/sessions/fold/outcome';
import { currentWork } from '@/lib/sessions/fold/state';
import { storeCheckpoints } from '@/lib/sessions/store/checkpoints';
import { storeRuns } from '@/lib/sessions/store/runs';
import type { LockedSession } from '@/lib/sessions/store/sessions';
import { storeStates } from '@/lib/sessions/store/states';
import { type CallGains, storeToolCalls } from '@/lib/sessions/store/tool-calls';
import { storeUnknowns } from '@/lib/sessions/store/unknowns';
import { storeWaits } from '@/lib/sessions/store/waits';
import { makeBacklogsDue, storeDeferred } from './deferral';
import type { Folded } from './fold';

export interface Stored {
  /** The tool calls, tool errors and output that each session gained. */
  addedCalls: Map<string, CallGains>;
  /** The sessions in which an event that was already stored gained content. */
  filledIn: string[];
  /** Returns what a session's row must now say of its storage. */
  storageOf(session: LockedSession): Pick<LockedSession, 'storage' | 'receivedAt'>;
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

/** Fewer events than this compress badly, so a live run's are stored as rows until it is at rest. */
const WORTH_PACKING = 32;

function timelineWriteOf({ id, changed, tail, lastStoredSeq }: SessionChanges, packs: boolean): TimelineWrite {
  const toStore = (event: PlacedEvent): TimelineWrite['tail'][number] => ({
    sessionId: id,
    event,
    isError: isErrorEvent(event.meta),
  });
  const tailFrom = tail[0]?.seq ?? Number.POSITIVE_INFINITY;
  return {
    sessionId: id,
    lastSeq: lastStoredSeq,
    updated: changed.filter(({ seq }) => seq < tailFrom).map(toStore),
    tail: tail.map(toStore),
    packs: packs || tail.length >= CHUNK_ITEMS,
  };
}

function listedKeysOf({ state }: SessionChanges): (string | undefined)[] {
  const { outcome, exit } = currentWork(state);
  return [state.facts?.titleKey, outcome?.detailKey, exit?.key];
}

/** Stores the events and their content, with the states, runs and tool calls that the fold derived from them. */
export async function storeFolded(
  tx: Db,
  sessions: LockedSession[],
  bySession: Map<string, ReceivedEvent[]>,
  folded: Folded,
  now: number,
): Promise<Stored> {
  const idsOf = (test: (session: LockedSession) => boolean): Set<string> =>
    new Set(sessions.filter(test).map(({ id }) => id));
  const packed = idsOf(({ id }) => {
    const own = bySession.get(id) ?? [];
    return own.length >= WORTH_PACKING || own.every(({ event }) => event.history);
  });
  const purged = idsOf(({ purgedAt }) => purgedAt !== null);
  const sharing = idsOf(({ sharesMessages }) => sharesMessages);
  const withPending = idsOf(({ refoldAt }) => refoldAt !== null);
  const received = [...bySession.values()].flat();
  const changes = folded.updates.map(({ change }) => change);
  const listedKeys = new Map(changes.map((change) => [change.id, listedKeysOf(change)]));
  const contentPlan: ContentPlan = {
    mayBeKnown: (id, key) => withPending.has(id) || folded.wasKnown(id, key),
    packs: (id) => packed.has(id),
    isListed: (id, key) => listedKeys.get(id)?.includes(key) ?? false,
  };

  const [addedCalls, filledIn] = await pipelined(
    storeToolCalls(tx, changes, (id) => packed.has(id) && !sharing.has(id)),
    storeContent(
      tx,
      purged.size === 0 ? received : received.filter(({ sessionId }) => !purged.has(sessionId)),
      contentPlan,
      now,
    ),
    storeEvents(
      tx,
      changes.map((change) => timelineWriteOf(change, packed.has(change.id))),
    ),
    storeDeferred(tx, folded.deferred, now),
    makeBacklogsDue(
      tx,
      sessions.filter(({ id }) => !bySession.has(id)),
      now,
    ),
    ...changes.flatMap(({ id }) => (withPending.has(id) ? deletePending(tx, id) : [])),
    storeCheckpoints(tx, changes),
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
  const storageOf: Stored['storageOf'] = ({ id, state, storage, receivedAt }) => {
    if (!bySession.get(id)?.length) return { storage, receivedAt };
    return { storage: packed.has(id) && (!state || storage !== 'rows') ? 'chunks' : 'rows', receivedAt: now };
  };
  return { addedCalls, filledIn, storageOf };
}
