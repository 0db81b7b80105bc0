import { revokeToken } from '@/lib/access/tokens';
import { notFound } from '@/lib/base/errors';
import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const DELETE = route(
  {
    right: 'account',
    summary: 'Revoke a personal token of yours',
    params: idParams,
    status: 204,
    audit: 'token.revoke',
  },
  async ({ runtime, principal, params }) => {
    if (!(await revokeToken(runtime.db, params.id, runtime.now(), userIdOf(principal)))) throw notFound('token');
    await runtime.bus.publishAccess();
  },
);
