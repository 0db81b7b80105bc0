import { ingest } from '@/lib/ingest/ingest';
import type { CheckedBatch } from '@/lib/ingest/validate';
import type { Receipt } from '@/lib/wire/batch';
import { momentOf, type Runtime } from './runtime';

/** Stores batches, counts them, and tells the open pages. */
export async function takeIn(runtime: Runtime, batches: CheckedBatch[]): Promise<Receipt[]> {
  const { receipts, sessionIds } = await ingest(runtime.db, batches, momentOf(runtime));
  for (const receipt of receipts) runtime.metrics.noteBatch(receipt);
  await runtime.bus.publish(sessionIds);
  return receipts;
}
