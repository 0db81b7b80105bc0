import { notFound } from '@/lib/base/errors';
import { route } from '@/lib/http/route';
import { discardSetAside } from '@/lib/pipeline/set-aside/store';
import { idParams } from '@/lib/query/params';

export const DELETE = route(
  {
    right: 'manage',
    summary: 'Discard a session’s events that were set aside',
    params: idParams,
    status: 204,
    audit: 'set_aside.discard',
  },
  async ({ runtime, params }) => {
    if (!(await discardSetAside(runtime.db, params.id))) throw notFound('set-aside session');
    await runtime.bus.publishOther();
  },
);
