import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { purgeContent } from '@/lib/retention/purge';

export const DELETE = route(
  { right: 'manage', summary: 'Purge a session’s content for good', params: idParams, audit: 'content.purge' },
  async ({ runtime, params: { id } }) => {
    const purged = await purgeContent(runtime.db, id, runtime.now());
    await runtime.bus.publish([id]);
    return purged;
  },
);
