import { listUsers } from '@/lib/access/users';
import { ANY_LIST } from '@/lib/http/contract';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'manage', summary: 'List users', query: pageQuery, gives: ANY_LIST },
  ({ runtime, query }) => listUsers(runtime.db, query),
);
