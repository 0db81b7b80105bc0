import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { listTokens, tokenSummarySchema } from '@/lib/views/tokens';

export const GET = route(
  {
    right: 'account',
    summary: 'List your personal tokens, with the hosts that use each',
    query: pageQuery,
    response: pageSchema(tokenSummarySchema),
  },
  ({ runtime, principal, query }) => listTokens(runtime.db, query, userIdOf(principal)),
);
