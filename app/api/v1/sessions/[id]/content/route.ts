import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { purgeContent } from '@/lib/retention/purge';

export const DELETE = route(
  {
    right: 'manage',
    summary: 'Purge a session’s content for good',
    params: idParams,
    status: 204,
    audit: 'content.purge',
  },
  async ({ runtime, params: { id } }) => {
    await purgeContent(runtime.db, id, runtime.now());
    await runtime.bus.publish([id]);
  },
);
