import { isDatabaseUnavailable } from '@/db/failure';
import type { CheckedBatch } from '@/lib/pipeline/ingest/validate';
import { serverTimeOf } from '@/lib/pipeline/loops/context';
import { ingestOrSetAside } from '@/lib/pipeline/set-aside/batches';
import type { Receipt } from '@/lib/wire/batch';
import type { Runtime } from './runtime';

/** Stores batches, updates the metrics, and notifies open pages. */
export async function storeBatches(runtime: Runtime, batches: CheckedBatch[]): Promise<Receipt[]> {
  const { receipts, sessionIds, isProgress } = await ingestOrSetAside(runtime.db, batches, serverTimeOf(runtime)).catch(
    (error: unknown) => {
      // A group may fail for a reason that does not hold when its batches are then tried alone.
      if (batches.length === 1 || isDatabaseUnavailable(error)) runtime.availability.noteStoreFailure(error);
      throw error;
    },
  );
  for (const receipt of receipts) runtime.metrics.recordBatch(receipt);
  // This is not awaited, so that it does not delay the next batches. If it fails, pages refresh everything when the
  // database is back.
  runtime.bus
    .publish(sessionIds, isProgress)
    .catch((error: unknown) => runtime.log.failure('Telling the open pages', error));
  return receipts;
}
