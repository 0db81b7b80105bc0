import { z } from 'zod';
import { setAcknowledged } from '@/lib/alerts/acknowledge';
import { loadAlert } from '@/lib/alerts/read/detail';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { viewpointOf } from '@/lib/server/runtime';

export const GET = route('read', ({ runtime, params }) =>
  loadAlert(runtime.db, params(idParams).id, viewpointOf(runtime)),
);

export const PATCH = route('respond', async ({ runtime, params, body }) => {
  const { id } = params(idParams);
  const { acknowledged } = await body(z.strictObject({ acknowledged: z.boolean() }));
  await setAcknowledged(runtime.db, id, acknowledged, runtime.now());
  await runtime.bus.publishOther();
  return loadAlert(runtime.db, id, viewpointOf(runtime));
});
