import { z } from 'zod';
import { channelSchemas, withoutTarget } from '@/lib/channels/schema';
import { changeChannel, removeChannel } from '@/lib/channels/store';
import { changedChannelSchema } from '@/lib/channels/summary';
import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const PATCH = route(
  {
    right: 'own',
    summary: 'Change the given fields of a channel of yours',
    params: idParams,
    body: z.looseObject({}),
    documentedBody: z.union(channelSchemas.map((schema) => schema.partial())),
    response: changedChannelSchema,
    audit: 'channel.change',
    auditDetails: ({ body }) => withoutTarget(body),
  },
  ({ runtime, principal, params, body }) =>
    changeChannel(runtime.db, params.id, body, runtime.sender, userIdOf(principal)),
);

export const DELETE = route(
  { right: 'account', summary: 'Remove a channel of yours', params: idParams, status: 204, audit: 'channel.remove' },
  ({ runtime, principal, params }) => removeChannel(runtime.db, params.id, userIdOf(principal)),
);
