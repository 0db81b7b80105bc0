import { jsonOf, readBytes } from '@/lib/http/body';
import { route } from '@/lib/http/route';
import { checkDelivered } from '@/lib/pipeline/ingest/missing';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { envelopeSchema, receiptSchema } from '@/lib/wire/batch';
import { MAX_BODY_BYTES } from '@/lib/wire/limits';

export const POST = route(
  {
    right: 'ingest',
    summary: 'Store a batch of events',
    documentedBody: envelopeSchema,
    response: receiptSchema,
    audit: null,
  },
  ({ request, runtime, principal: { token } }) =>
    runtime.admission.pass(
      () => readBytes(request, MAX_BODY_BYTES),
      async (bytes, limit) =>
        checkDelivered(runtime.db, { ...validateBatch(await jsonOf(request, bytes, limit)), token }),
    ),
);
