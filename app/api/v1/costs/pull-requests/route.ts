import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { scopeSchema } from '@/lib/views/costs/scope';
import { listPullRequestCosts, pullRequestCostSchema } from '@/lib/views/output/pull-requests';

export const GET = route(
  {
    right: 'read',
    summary: 'What each pull request cost, the most expensive first',
    query: scopeSchema.and(pageQuery),
    response: pageSchema(pullRequestCostSchema),
  },
  ({ runtime: { db }, query }) => listPullRequestCosts(db, query),
);
