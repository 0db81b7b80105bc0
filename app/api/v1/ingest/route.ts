import { readJson } from '@/lib/http/body';
import { route } from '@/lib/http/route';
import { ingest } from '@/lib/ingest/ingest';
import { validateBatch } from '@/lib/ingest/validate';
import { momentOf } from '@/lib/server/runtime';
import { MAX_BODY_BYTES, MAX_INFLATED_BYTES } from '@/lib/wire/limits';

export const POST = route('ingest', async ({ request, runtime }) => {
  const batch = validateBatch(await readJson(request, { sent: MAX_BODY_BYTES, inflated: MAX_INFLATED_BYTES }));
  const { receipt, sessionIds } = await ingest(runtime.db, batch, momentOf(runtime));
  await runtime.bus.publish(sessionIds);
  return receipt;
});
