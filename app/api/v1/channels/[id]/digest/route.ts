import { channelTestSchema } from '@/lib/channels/store';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { sendDigestNow } from '@/lib/server/digests';

export const POST = route(
  {
    right: 'manage',
    summary: 'Send a channel last week’s digest now',
    params: idParams,
    response: channelTestSchema,
    audit: 'channel.digest',
  },
  ({ runtime, params }) => sendDigestNow(runtime.db, params.id, runtime.sender),
);
