import { revokeToken } from '@/lib/access/tokens';
import { notFound } from '@/lib/base/errors';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const DELETE = route(
  { right: 'manage', summary: 'Revoke a token', params: idParams, status: 204, audit: 'token.revoke' },
  async ({ runtime, params }) => {
    if (!(await revokeToken(runtime.db, params.id, runtime.now()))) throw notFound('token');
    await runtime.bus.publishAccess();
  },
);
