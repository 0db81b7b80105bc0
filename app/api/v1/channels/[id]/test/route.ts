import { channelTestSchema, testChannel } from '@/lib/channels/store';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const POST = route(
  {
    right: 'manage',
    summary: 'Send a channel a test message',
    params: idParams,
    response: channelTestSchema,
    audit: 'channel.test',
  },
  ({ runtime, params }) => testChannel(runtime.db, params.id, runtime.sender),
);
