import { createSilence, listSilences, silenceSchema } from '@/lib/alerts/silences';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'read', summary: 'List the silences in force', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listSilences(runtime.db, query, runtime.now()),
);

export const POST = route(
  { right: 'respond', summary: 'Silence alerts for a time', body: silenceSchema, status: 201, audit: 'silence.create' },
  async ({ runtime, body }) => {
    const silence = await createSilence(runtime.db, body, runtime.now());
    await runtime.bus.publishOther();
    return silence;
  },
);
