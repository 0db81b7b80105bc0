import { route } from '@/lib/http/route';
import { jobParams } from '@/lib/jobs/settings';
import { jobKeyOf } from '@/lib/jobs/store/jobs';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { executionSummarySchema, listExecutions } from '@/lib/views/jobs/executions';

export const GET = route(
  {
    right: 'read',
    summary: 'List a job’s executions, newest first',
    params: jobParams,
    query: pageQuery,
    response: pageSchema(executionSummarySchema),
  },
  async ({ runtime: { db, now }, params, query }) =>
    listExecutions(db, await jobKeyOf(db, params.id, params.name), query, now()),
);
