import { revokeToken } from '@/lib/access/tokens';
import { notFound } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { noContent, route } from '@/lib/http/route';

export const DELETE = route('manage', async ({ runtime, params }) => {
  if (!(await revokeToken(runtime.db, params(idParams).id, runtime.now()))) throw notFound('token');
  return noContent();
});
