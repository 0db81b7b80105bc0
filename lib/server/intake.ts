import { ingest } from '@/lib/pipeline/ingest/ingest';
import type { CheckedBatch } from '@/lib/pipeline/ingest/validate';
import type { Receipt } from '@/lib/wire/batch';
import { type Runtime, serverTimeOf } from './runtime';

/** Stores batches, counts them, and tells the open pages. */
export async function storeBatches(runtime: Runtime, batches: CheckedBatch[]): Promise<Receipt[]> {
  const { receipts, sessionIds } = await ingest(runtime.db, batches, serverTimeOf(runtime));
  for (const receipt of receipts) runtime.metrics.noteBatch(receipt);
  // The next batches need not wait for it. Pages that miss it fetch everything when the database is back.
  runtime.bus.publish(sessionIds).catch((error: unknown) => runtime.log.failure('Telling the open pages', error));
  return receipts;
}
