import { ingest } from '@/lib/pipeline/ingest/ingest';
import type { CheckedBatch } from '@/lib/pipeline/ingest/validate';
import type { Receipt } from '@/lib/wire/batch';
import { type Runtime, serverTimeOf } from './runtime';

/** Stores batches, updates the metrics, and notifies open pages. */
export async function storeBatches(runtime: Runtime, batches: CheckedBatch[]): Promise<Receipt[]> {
  const { receipts, sessionIds } = await ingest(runtime.db, batches, serverTimeOf(runtime));
  for (const receipt of receipts) runtime.metrics.recordBatch(receipt);
  // This is not awaited, so that it does not delay the next batches. If it fails, pages refresh everything when the
  // database is back.
  runtime.bus.publish(sessionIds).catch((error: unknown) => runtime.log.failure('Telling the open pages', error));
  return receipts;
}
