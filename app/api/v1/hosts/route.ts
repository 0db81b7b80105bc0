import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';
import { listHosts } from '@/lib/views/hosts/list';

export const GET = route(
  { right: 'read', summary: 'List hosts', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listHosts(runtime.db, query, runtime.now()),
);
