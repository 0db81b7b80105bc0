import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { incomingRows } from '@/db/incoming';
import { sources } from '@/db/schema/hosts';
import { rejectedEvents } from '@/db/schema/rejections';
import type { Delivered } from '@/lib/wire/batch';
import type { CheckedBatch } from './validate';

/** Returns the sources that have not reached the position that their agent was told was stored, as after a restore. */
async function missingSources(db: Db, delivered: Delivered[]): Promise<string[]> {
  const claims = incomingRows(
    sources,
    delivered.map(({ sourceId, position }) => ({ id: sourceId, lastPosition: position })),
  );
  const rows = await db.execute<{ id: string }>(sql`select id from (${claims}) as claim
    where not exists (select from ${sources} where id = claim.id and last_position >= claim.last_position)
      and not exists (select from ${rejectedEvents} where source_id = claim.id and position >= claim.last_position)`);
  return rows.map(({ id }) => id);
}

/** Empties a batch that follows events which the server lacks, because storing its parts would hide the gap. */
export async function checkDelivered(db: Db, batch: CheckedBatch): Promise<CheckedBatch> {
  const missing = batch.delivered?.length ? await missingSources(db, batch.delivered) : [];
  return missing.length > 0 ? { ...batch, parts: [], rejected: [], failedParts: [], missing } : batch;
}
