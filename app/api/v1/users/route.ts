import { listUsers } from '@/lib/access/users';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'List users', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listUsers(runtime.db, query),
);
