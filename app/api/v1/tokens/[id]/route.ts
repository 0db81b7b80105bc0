import { revokeToken } from '@/lib/access/tokens';
import { HttpError } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const DELETE = route('manage', async ({ runtime, params }) => {
  if (!(await revokeToken(runtime.db, params(idParams).id, runtime.now()))) {
    throw new HttpError(404, 'not_found', 'There is no token with this id.');
  }
  return new Response(null, { status: 204 });
});
