import { notFound } from '@/lib/base/errors';
import { route } from '@/lib/http/route';
import { retryResultSchema, retrySetAside } from '@/lib/pipeline/set-aside/retry';
import { idParams } from '@/lib/query/params';

export const POST = route(
  {
    right: 'manage',
    summary: 'Try again what was set aside for a session',
    params: idParams,
    response: retryResultSchema,
    audit: 'set_aside.retry',
  },
  async ({ runtime, params }) => {
    const retried = await retrySetAside(runtime.db, params.id, runtime.now());
    if (!retried) throw notFound('set-aside session');
    await runtime.bus.publish(retried.sessionIds);
    await runtime.bus.publishOther();
    return { succeeded: retried.reason === null, reason: retried.reason };
  },
);
