import { notFound } from '@/lib/base/errors';
import { retireHost } from '@/lib/hosts/store';
import { route } from '@/lib/http/route';
import { changeHost, hostChangeSchema } from '@/lib/pipeline/change-host';
import { idParams } from '@/lib/query/params';

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Name a host, give it to a person, or say whether it is always on',
    params: idParams,
    body: hostChangeSchema,
    status: 204,
    audit: 'host.change',
  },
  async ({ runtime: { db, bus }, params, body }) => {
    await changeHost(db, params.id, body);
    if (body.personId) await bus.publishAccess();
  },
);

export const DELETE = route(
  { right: 'manage', summary: 'Retire a host', params: idParams, status: 204, audit: 'host.retire' },
  async ({ runtime, params }) => {
    if (!(await retireHost(runtime.db, params.id, runtime.now()))) throw notFound('host');
  },
);
