import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { listSetAside, setAsideSchema } from '@/lib/views/set-aside';

export const GET = route(
  {
    right: 'manage',
    summary: 'List the sessions with work that failed and was set aside',
    query: pageQuery,
    response: pageSchema(setAsideSchema),
  },
  ({ runtime, query }) => listSetAside(runtime.db, query),
);
