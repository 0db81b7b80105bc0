import { listSsoGroups, ssoGroupSchema } from '@/lib/access/sso-groups';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  {
    right: 'manage',
    summary: 'List the sign-on groups that grant projects',
    query: pageQuery,
    response: pageSchema(ssoGroupSchema),
  },
  ({ runtime, query }) => listSsoGroups(runtime.db, query),
);
