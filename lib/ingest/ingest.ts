import type { Db } from '@/db/database';
import { contendedTransaction } from '@/db/transaction';
import { groupBy } from '@/lib/group';
import { storeHost, storeSources } from '@/lib/hosts/store';
import type { Moment } from '@/lib/sessions/status/judge';
import {
  deleteSessions,
  lockSessions,
  sessionsOfSources,
  sourcesWithLiveSessions,
} from '@/lib/sessions/store/sessions';
import { storeVerdicts } from '@/lib/sessions/store/verdicts';
import { loadSettings } from '@/lib/settings/store';
import type { Receipt } from '@/lib/wire/batch';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import { applyCopies } from './apply';
import { storeRejections } from './rejections';
import { unpack } from './unpack';
import type { CheckedBatch } from './validate';

async function store(tx: Db, batch: CheckedBatch, moment: Moment): Promise<string[]> {
  const { sources, copies: allCopies } = unpack(batch, moment.now);
  const { stirred, named, newlyNamed } = await storeSources(tx, sources);

  const outdated = new Set(named.map(placeholderSessionId));
  const deleted = await deleteSessions(tx, newlyNamed.map(placeholderSessionId));
  const copies = groupBy(
    allCopies.filter((copy) => !outdated.has(copy.sessionId)),
    (copy) => copy.sessionId,
  );

  const newcomers = [...copies].flatMap(([id, [first]]) =>
    first ? { id, hostId: batch.host.id, sourceId: first.sourceId } : [],
  );
  const locked = await lockSessions(tx, newcomers, await sessionsOfSources(tx, stirred), moment.now);
  await storeRejections(tx, batch.rejected, moment.now);
  // After the locks: a change of settings waits for those, and then has the sessions judged again.
  const settings = await loadSettings(tx);
  const changed = await applyCopies(
    tx,
    locked.filter(({ id }) => copies.has(id)),
    copies,
    settings,
    moment.now,
  );
  const rejudged = await storeVerdicts(
    tx,
    locked.map(({ id }) => id),
    settings,
    moment,
  );
  return [...new Set([...deleted, ...changed, ...rejudged])];
}

/** Stores a batch in one transaction. Sending it again, in part or out of order, leads to the same data. */
export async function ingest(
  db: Db,
  batch: CheckedBatch,
  moment: Moment,
): Promise<{ receipt: Receipt; sessionIds: string[] }> {
  // Apart from the rest, or all of a host's agents would queue for its row.
  await storeHost(db, batch.host, moment.now);
  const sessionIds = await contendedTransaction(db, (tx) => store(tx, batch, moment));
  const sourceIds = batch.parts.map(({ source }) => source.id);
  const open = await sourcesWithLiveSessions(db, sourceIds);
  const receipt = {
    atRest: [...new Set(sourceIds)].filter((id) => !open.has(id)),
    accepted: batch.parts.reduce((count, part) => count + part.events.length, 0),
    rejected: batch.rejected.map(({ sourceId, position, reason }) => ({ sourceId, position, reason })),
  };
  return { receipt, sessionIds };
}
