import { z } from 'zod';
import { channelSchemas, routingSchema, withoutTarget } from '@/lib/channels/schema';
import { createChannel, listChannels } from '@/lib/channels/store';
import { channelSummarySchema } from '@/lib/channels/summary';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  {
    right: 'manage',
    summary: 'List channels, without their secrets',
    query: pageQuery,
    response: pageSchema(channelSummarySchema),
  },
  ({ runtime, query }) => listChannels(runtime.db, query, runtime.sender.keys),
);

export const POST = route(
  {
    right: 'manage',
    summary: 'Add a channel',
    body: routingSchema,
    documentedBody: z.union(channelSchemas),
    status: 201,
    response: channelSummarySchema,
    audit: 'channel.create',
    auditDetails: ({ body }) => withoutTarget(body),
  },
  ({ runtime, body }) => createChannel(runtime.db, body, runtime.sender),
);
