import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { contendedTransaction, together } from '@/db/transaction';
import { distinctValues, groupBy } from '@/lib/base/collections';
import { storeSources } from '@/lib/hosts/sources';
import { storeHosts } from '@/lib/hosts/store';
import type { Moment } from '@/lib/sessions/status/derive';
import {
  deleteSessions,
  lockSessions,
  sessionsOfSources,
  sourcesWithLiveSessions,
} from '@/lib/sessions/store/sessions';
import { loadStates } from '@/lib/sessions/store/states';
import { loadSettings } from '@/lib/settings/store';
import type { Receipt } from '@/lib/wire/batch';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import { applyCopies } from '../stages';
import { storeRejections } from './rejections';
import { unpack } from './unpack';
import type { CheckedBatch } from './validate';

async function store(tx: Db, batches: CheckedBatch[], moment: Moment): Promise<string[]> {
  const { sources, copies: allCopies } = unpack(batches, moment.now);
  // Batches that share a transaction give up on a lock soon, since it is probably only one of them that needs it.
  if (batches.length > 1) await tx.execute(sql`set local lock_timeout = '500ms'`);
  const { stirred, named, newlyNamed } = await storeSources(tx, sources);

  const outdated = new Set(named.map(placeholderSessionId));
  const deleted = await deleteSessions(tx, newlyNamed.map(placeholderSessionId));
  const copies = groupBy(
    allCopies.filter((copy) => !outdated.has(copy.sessionId)),
    (copy) => copy.sessionId,
  );

  const hostOf = new Map(sources.map(({ id, hostId }) => [id, hostId]));
  const newcomers = [...copies].flatMap(([id, [first]]) =>
    first ? { id, hostId: hostOf.get(first.sourceId) as string, sourceId: first.sourceId } : [],
  );
  const locked = await lockSessions(tx, newcomers, await sessionsOfSources(tx, stirred), moment.now);
  // After the locks: a change of settings waits for those, and then has the sessions judged again.
  const [settings, states] = await together(
    loadSettings(tx),
    loadStates(
      tx,
      locked.map(({ id }) => id),
    ),
    storeRejections(
      tx,
      batches.flatMap(({ rejected }) => rejected),
      moment.now,
    ),
  );
  const sessions = locked.map((row) => ({ state: states.get(row.id), ...row }));
  return [...new Set([...deleted, ...(await applyCopies(tx, sessions, copies, settings, moment))])];
}

/** Stores the batches in one transaction. Sending any again, in part or out of order, leads to the same data. */
export async function ingest(
  db: Db,
  batches: CheckedBatch[],
  moment: Moment,
): Promise<{ receipts: Receipt[]; sessionIds: string[] }> {
  // Apart from the rest, or all of a host's agents would queue for its row.
  await storeHosts(
    db,
    batches.map(({ host }) => host),
    moment.now,
  );
  const sessionIds = await contendedTransaction(db, (tx) => store(tx, batches, moment));
  const sourcesOf = ({ parts }: CheckedBatch): string[] => distinctValues(parts.map(({ source }) => source.id));
  const open = await sourcesWithLiveSessions(db, batches.flatMap(sourcesOf));
  const receipts = batches.map((batch) => ({
    atRest: sourcesOf(batch).filter((id) => !open.has(id)),
    accepted: batch.parts.reduce((count, part) => count + part.events.length, 0),
    rejected: batch.rejected.map(({ sourceId, position, reason }) => ({ sourceId, position, reason })),
  }));
  return { receipts, sessionIds };
}
