import { z } from 'zod';
import { changeChannel, removeChannel } from '@/lib/channels/store';
import { idParams } from '@/lib/http/params';
import { noContent, route } from '@/lib/http/route';
import { senderOf } from '@/lib/server/runtime';

export const PATCH = route('manage', async ({ runtime, params, body }) =>
  changeChannel(runtime.db, params(idParams).id, await body(z.unknown()), senderOf(runtime)),
);

export const DELETE = route('manage', async ({ runtime, params }) => {
  await removeChannel(runtime.db, params(idParams).id);
  return noContent();
});
