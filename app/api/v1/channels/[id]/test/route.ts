import { testChannel } from '@/lib/channels/store';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { senderOf } from '@/lib/server/runtime';

export const POST = route('manage', ({ runtime, params }) =>
  testChannel(runtime.db, params(idParams).id, senderOf(runtime)),
);
