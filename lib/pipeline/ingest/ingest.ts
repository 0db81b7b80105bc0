import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { pipelined, retryingTransaction } from '@/db/transaction';
import { distinctValues, groupBy } from '@/lib/base/collections';
import { isObserver } from '@/lib/events/capabilities';
import type { ServerTime } from '@/lib/hosts/presence';
import { storeSources } from '@/lib/hosts/sources';
import { storeHosts, withPersons } from '@/lib/hosts/store';
import { storeExecutions } from '@/lib/jobs/store/executions';
import { claimsIn } from '@/lib/sessions/ownership';
import { claimSessions } from '@/lib/sessions/store/owners';
import {
  deleteSessions,
  lockSessions,
  sessionsOfSources,
  sourcesWithLiveSessions,
} from '@/lib/sessions/store/sessions';
import { loadStates } from '@/lib/sessions/store/states';
import { observersWithOpenWaits } from '@/lib/sessions/store/waits';
import { loadSettings } from '@/lib/settings/store';
import type { Receipt } from '@/lib/wire/batch';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import { setAsideParts } from '../set-aside/store';
import { type Changed, runIngestStages } from '../stages';
import { storeRejections } from './rejections';
import { unpack } from './unpack';
import type { CheckedBatch } from './validate';

export interface Ingested extends Changed {
  receipts: Receipt[];
}

/** Stores batches whose hosts are already stored. `receivedAt` is earlier than now for a batch that was set aside. */
export async function storeInTransaction(
  tx: Db,
  batches: CheckedBatch[],
  time: ServerTime,
  receivedAt = time.now,
): Promise<Changed> {
  const [attributed] = await pipelined(
    withPersons(tx, batches),
    // A group of batches gives up on a lock quickly, because probably only one of them needs it.
    batches.length > 1 && tx.execute(sql`set local lock_timeout = '500ms'`),
  );
  const { sources, received: allReceived, executions } = unpack(attributed, receivedAt);
  const { needingReview, named, newlyNamed, begunOrEnded } = await storeSources(tx, sources);

  const withdrawn = batches.flatMap(({ parts }) =>
    parts.flatMap(({ source }) => (source.needsNoPlaceholder ? source.id : [])),
  );
  const outdated = new Set([...named, ...withdrawn].map(placeholderSessionId));
  const deleted = await deleteSessions(tx, [...newlyNamed, ...withdrawn].map(placeholderSessionId));
  const received = groupBy(
    allReceived.filter((item) => !outdated.has(item.sessionId)),
    (item) => item.sessionId,
  );

  const hostOf = new Map(sources.map(({ id, hostId }) => [id, hostId]));
  const newSessions = [...received].flatMap(([id, [first]]) =>
    first ? { id, hostId: hostOf.get(first.sourceId) as string, sourceId: first.sourceId } : [],
  );
  const locked = await lockSessions(tx, newSessions, await sessionsOfSources(tx, needingReview), time.now);
  // Settings are read after locking. A concurrent change waits for the locks, then has the sessions evaluated again.
  const [settings, states] = await pipelined(
    loadSettings(tx),
    loadStates(
      tx,
      locked.map(({ id }) => id),
    ),
    storeRejections(
      tx,
      batches.flatMap(({ rejected }) => rejected),
      time.now,
    ),
  );
  for (const batch of batches) await setAsideParts(tx, batch, batch.failedParts, time.now);
  // An execution that was lost is running again once its agent is heard.
  const changedSources = new Set([...begunOrEnded, ...needingReview]);
  const changedExecutions = executions.filter(({ sourceId }) => changedSources.has(sourceId));
  await storeExecutions(tx, changedExecutions, settings, time.now);
  const sessions = locked.map((row) => ({ state: states.get(row.id), ...row }));
  const { sessionIds, isProgress } = await runIngestStages(tx, sessions, received, settings, time);
  // This is in the same transaction as the content, so that nobody else can read that even for a moment.
  await claimSessions(tx, claimsIn([...received.values()].flat(), sources));
  return { sessionIds: distinctValues([...deleted, ...sessionIds]), isProgress: isProgress && deleted.length === 0 };
}

export async function receiptsFor(db: Db, batches: CheckedBatch[]): Promise<Receipt[]> {
  const sourcesOf = ({ parts }: CheckedBatch): string[] => distinctValues(parts.map(({ source }) => source.id));
  const open = await sourcesWithLiveSessions(db, batches.flatMap(sourcesOf));
  const observers = batches.flatMap(({ parts }) =>
    parts.flatMap(({ source }) => (isObserver(source) ? source.id : [])),
  );
  for (const id of await observersWithOpenWaits(db, observers)) open.add(id);
  return batches.map((batch) => ({
    missing: batch.missing,
    atRest: sourcesOf(batch).filter((id) => !open.has(id)),
    accepted: batch.parts.reduce((count, part) => count + part.events.length, 0),
    rejected: [
      ...batch.rejected.map(({ sourceId, position, reason }) => ({ sourceId, position, reason })),
      ...batch.failedParts.flatMap(({ part: { source, events }, reason }) =>
        events.map(({ position }) => ({ sourceId: source.id, position, reason })),
      ),
    ],
  }));
}

/** Stores the batches in one transaction. Sending any again, in part or out of order, leads to the same data. */
export async function ingest(db: Db, batches: CheckedBatch[], time: ServerTime): Promise<Ingested> {
  // This is outside the transaction, or all of a host's agents would wait for the lock on its row.
  await storeHosts(db, batches, time.now);
  const changed = await retryingTransaction(db, (tx) => storeInTransaction(tx, batches, time));
  return { receipts: await receiptsFor(db, batches), ...changed };
}
