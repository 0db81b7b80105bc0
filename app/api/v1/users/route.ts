import { listUsers, userSchema } from '@/lib/access/users';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'List users', query: pageQuery, response: pageSchema(userSchema) },
  ({ runtime, query }) => listUsers(runtime.db, query),
);
