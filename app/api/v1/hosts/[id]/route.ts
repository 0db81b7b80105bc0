import { retireHost } from '@/lib/hosts/list';
import { HttpError } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const DELETE = route('manage', async ({ runtime, params }) => {
  if (!(await retireHost(runtime.db, params(idParams).id, runtime.now()))) {
    throw new HttpError(404, 'not_found', 'There is no host with this id.');
  }
  return new Response(null, { status: 204 });
});
