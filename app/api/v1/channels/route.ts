import { z } from 'zod';
import { createChannel, listChannels } from '@/lib/channels/store';
import { pageQuery } from '@/lib/http/paging';
import { created, route } from '@/lib/http/route';
import { senderOf } from '@/lib/server/runtime';

export const GET = route('manage', ({ runtime, query }) => listChannels(runtime.db, query(pageQuery)));

export const POST = route('manage', async ({ runtime, body }) =>
  created(await createChannel(runtime.db, await body(z.unknown()), senderOf(runtime))),
);
