// The stages that events pass through, in order. They share the transaction that `ingest/ingest.ts` opens.
// The stages from conditions to notifications run each second instead, and are listed in `loops/review.ts`.
import type { Db } from '@/db/database';
import { pipelined } from '@/db/transaction';
import { storeOutcomes } from '@/lib/control/delivery';
import { priceListOf } from '@/lib/costs/prices/price-list';
import type { ReceivedEvent } from '@/lib/events/event';
import type { ServerTime } from '@/lib/hosts/presence';
import type { LockedSession } from '@/lib/sessions/store/sessions';
import type { Settings } from '@/lib/settings/settings';
import { storeFindings } from './stages/findings';
import { foldSessions, withoutDropped } from './stages/fold';
import { settleLedgers, storeUsage } from './stages/ledger';
import { recountCalls, updateSessionRows } from './stages/session-rows';
import { changedAmong, evaluateSessions } from './stages/status';
import { storeFolded } from './stages/store';

export interface Changed {
  sessionIds: string[];
  /** Each of them was running and still is, with the same setup. */
  isProgress?: boolean;
}

/** Takes the received events of locked sessions through every stage. */
export async function runIngestStages(
  tx: Db,
  sessions: LockedSession[],
  allReceived: Map<string, ReceivedEvent[]>,
  settings: Settings,
  time: ServerTime,
): Promise<Changed> {
  const prices = priceListOf(settings);
  const received = await withoutDropped(tx, sessions, allReceived);

  const folded = await foldSessions(tx, sessions, received, settings);
  // These do not depend on each other, so their statements share round trips to the database.
  const [stored, usage, evaluations] = await pipelined(
    storeFolded(tx, sessions, received, folded, time.now),
    storeUsage(tx, folded.updates, prices),
    evaluateSessions(tx, folded.current, settings, time),
    storeOutcomes(tx, [...received.values()].flat()),
  );
  await updateSessionRows(tx, folded.updates, stored, evaluations);
  const inspected = await storeFindings(tx, folded.updates, settings, time.now);
  const { settled, sharingIds } = await settleLedgers(tx, usage, prices);
  await recountCalls(tx, folded.updates, stored, sharingIds);

  const sessionIds = [
    ...folded.updates.map(({ change }) => change.id),
    ...stored.filledIn,
    ...settled,
    ...changedAmong(evaluations),
  ];
  const running = new Set(evaluations.flatMap(({ columns, staysRunning }) => (staysRunning ? columns.id : [])));
  return { sessionIds, isProgress: inspected === 0 && sessionIds.every((id) => running.has(id)) };
}
