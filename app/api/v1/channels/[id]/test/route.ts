import { testChannel } from '@/lib/channels/store';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { senderOf } from '@/lib/server/runtime';

export const POST = route(
  { right: 'manage', summary: 'Send a channel a test message', params: idParams, audit: 'channel.test' },
  ({ runtime, params }) => testChannel(runtime.db, params.id, senderOf(runtime)),
);
