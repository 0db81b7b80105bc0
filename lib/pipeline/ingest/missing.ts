import { max } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { sources } from '@/db/schema/hosts';
import { rejectedEvents } from '@/db/schema/rejections';
import type { Delivered } from '@/lib/wire/batch';
import type { CheckedBatch } from './validate';

const selectStored = preparedForIds((db, ids) =>
  db.select({ sourceId: sources.id, position: sources.lastPosition }).from(sources).where(isAnyOf(sources.id, ids)),
);

const selectRejected = preparedForIds((db, ids) =>
  db
    .select({ sourceId: rejectedEvents.sourceId, position: max(rejectedEvents.position) })
    .from(rejectedEvents)
    .where(isAnyOf(rejectedEvents.sourceId, ids))
    .groupBy(rejectedEvents.sourceId),
);

/** Returns the sources that have not reached the position that their agent was told was stored, as after a restore. */
async function missingSources(db: Db, delivered: Delivered[]): Promise<string[]> {
  let missing = delivered;
  const missingIds = (): string[] => missing.map(({ sourceId }) => sourceId);
  for (const select of [selectStored, selectRejected]) {
    if (missing.length === 0) break;
    const reached = new Map((await select(db, missingIds())).map(({ sourceId, position }) => [sourceId, position]));
    missing = missing.filter(
      ({ sourceId, position }) => position > (reached.get(sourceId) ?? Number.NEGATIVE_INFINITY),
    );
  }
  return missingIds();
}

/** Empties a batch that follows events which the server lacks, because storing its parts would hide the gap. */
export async function checkDelivered(db: Db, batch: CheckedBatch): Promise<CheckedBatch> {
  const missing = await missingSources(db, batch.delivered ?? []);
  return missing.length > 0 ? { ...batch, parts: [], rejected: [], failedParts: [], missing } : batch;
}
