import { z } from 'zod';
import { SHARING_LEVELS } from '@/lib/access/sharing';
import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { setSharing } from '@/lib/sessions/store/owners';

export const PUT = route(
  {
    right: 'account',
    summary: 'Share a session of your own, or make it private again',
    params: idParams,
    body: z.strictObject({ sharing: z.enum(SHARING_LEVELS) }),
    status: 204,
    audit: 'session.share',
  },
  async ({ runtime: { db, bus }, principal, params: { id }, body }) => {
    await setSharing(db, id, userIdOf(principal), body.sharing);
    await bus.publishAccess();
    await bus.publish([id]);
  },
);
