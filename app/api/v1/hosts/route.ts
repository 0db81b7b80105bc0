import { listHosts } from '@/lib/hosts/list';
import { ANY_LIST } from '@/lib/http/contract';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'read', summary: 'List hosts', query: pageQuery, gives: ANY_LIST },
  ({ runtime, query }) => listHosts(runtime.db, query, runtime.now()),
);
