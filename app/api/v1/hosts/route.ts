import { may } from '@/lib/access/authorize';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { hostSummarySchema, listHosts } from '@/lib/views/hosts/list';

export const GET = route(
  { right: 'read', summary: 'List hosts', query: pageQuery, response: pageSchema(hostSummarySchema) },
  ({ runtime, principal, query }) => listHosts(runtime.db, query, runtime.now(), may(principal, 'manage')),
);
