import { z } from 'zod';
import { notFound } from '@/lib/base/errors';
import { retireHost, setAlwaysOn } from '@/lib/hosts/store';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Say whether a host is always on',
    params: idParams,
    body: z.strictObject({ alwaysOn: z.boolean() }),
    status: 204,
    audit: 'host.change',
  },
  ({ runtime, params, body }) => setAlwaysOn(runtime.db, params.id, body.alwaysOn),
);

export const DELETE = route(
  { right: 'manage', summary: 'Retire a host', params: idParams, status: 204, audit: 'host.retire' },
  async ({ runtime, params }) => {
    if (!(await retireHost(runtime.db, params.id, runtime.now()))) throw notFound('host');
  },
);
