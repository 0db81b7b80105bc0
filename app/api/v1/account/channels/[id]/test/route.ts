import { channelTestSchema, testChannel } from '@/lib/channels/store';
import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const POST = route(
  {
    right: 'own',
    summary: 'Send a channel of yours a test message',
    params: idParams,
    response: channelTestSchema,
    audit: 'channel.test',
  },
  ({ runtime, principal, params }) => testChannel(runtime.db, params.id, runtime.sender, userIdOf(principal)),
);
