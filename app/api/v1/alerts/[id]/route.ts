import { z } from 'zod';
import { setAcknowledged } from '@/lib/alerts/acknowledge';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { alertDetailSchema, loadAlert } from '@/lib/views/alerts/detail';

export const GET = route(
  {
    right: 'read',
    summary: 'An alert, with its members and deliveries',
    params: idParams,
    response: alertDetailSchema,
  },
  ({ runtime, params, readContext }) => loadAlert(runtime.db, params.id, readContext),
);

export const PATCH = route(
  {
    right: 'respond',
    summary: 'Acknowledge an alert, or take that back',
    params: idParams,
    body: z.strictObject({ acknowledged: z.boolean() }),
    response: alertDetailSchema,
    audit: 'alert.acknowledge',
  },
  async ({ runtime, params: { id }, body, readDb, readContext }) => {
    await setAcknowledged(runtime.db, id, body.acknowledged, runtime.now());
    await runtime.bus.publishOther();
    return loadAlert(readDb, id, readContext);
  },
);
