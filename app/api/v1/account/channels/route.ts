import { z } from 'zod';
import { channelSchemas, routingSchema, withoutTarget } from '@/lib/channels/schema';
import { createChannel, listChannels } from '@/lib/channels/store';
import { channelSummarySchema } from '@/lib/channels/summary';
import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  {
    right: 'account',
    summary: 'List your own channels, without their secrets',
    query: pageQuery,
    response: pageSchema(channelSummarySchema),
  },
  ({ runtime, principal, query }) => listChannels(runtime.db, query, runtime.sender.keys, userIdOf(principal)),
);

export const POST = route(
  {
    right: 'own',
    summary: 'Add a channel that is told only of your own sessions',
    body: routingSchema,
    documentedBody: z.union(channelSchemas),
    status: 201,
    response: channelSummarySchema,
    audit: 'channel.create',
    auditDetails: ({ body }) => withoutTarget(body),
  },
  ({ runtime, principal, body }) => createChannel(runtime.db, body, runtime.sender, userIdOf(principal)),
);
