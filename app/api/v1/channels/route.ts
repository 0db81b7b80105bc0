import { z } from 'zod';
import { channelSchemas, routingSchema, withoutTarget } from '@/lib/channels/schema';
import { createChannel, listChannels } from '@/lib/channels/store';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'List channels, without their secrets', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listChannels(runtime.db, query),
);

export const POST = route(
  {
    right: 'manage',
    summary: 'Add a channel',
    body: routingSchema,
    ownBody: z.union(channelSchemas),
    status: 201,
    audit: 'channel.create',
    auditDetails: ({ body }) => withoutTarget(body),
  },
  ({ runtime, body }) => createChannel(runtime.db, body, runtime.sender),
);
