import { createSilence, listSilences, silenceRequestSchema, silenceSchema } from '@/lib/alerts/silences';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'read', summary: 'List the silences in force', query: pageQuery, response: pageSchema(silenceSchema) },
  ({ runtime, query }) => listSilences(runtime.db, query, runtime.now()),
);

export const POST = route(
  {
    right: 'respond',
    summary: 'Silence alerts for a time',
    body: silenceRequestSchema,
    status: 201,
    response: silenceSchema,
    audit: 'silence.create',
  },
  async ({ runtime, body }) => {
    const silence = await createSilence(runtime.db, body, runtime.now());
    await runtime.bus.publishOther();
    return silence;
  },
);
