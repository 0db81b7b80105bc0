import { z } from 'zod';
import { channelSchemas, withoutTarget } from '@/lib/channels/schema';
import { changeChannel, removeChannel } from '@/lib/channels/store';
import { changedChannelSchema } from '@/lib/channels/summary';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Change the given fields of a channel',
    params: idParams,
    body: z.looseObject({}),
    documentedBody: z.union(channelSchemas.map((schema) => schema.partial())),
    response: changedChannelSchema,
    audit: 'channel.change',
    auditDetails: ({ body }) => withoutTarget(body),
  },
  ({ runtime, params, body }) => changeChannel(runtime.db, params.id, body, runtime.sender),
);

export const DELETE = route(
  { right: 'manage', summary: 'Remove a channel', params: idParams, status: 204, audit: 'channel.remove' },
  ({ runtime, params }) => removeChannel(runtime.db, params.id),
);
