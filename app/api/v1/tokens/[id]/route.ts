import { revokeToken } from '@/lib/access/tokens';
import { notFound } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const DELETE = route(
  { right: 'manage', summary: 'Revoke a token', params: idParams, status: 204, audit: 'token.revoke' },
  async ({ runtime, params }) => {
    if (!(await revokeToken(runtime.db, params.id, runtime.now()))) throw notFound('token');
    await runtime.bus.publishAccess();
  },
);
