import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { nameParam } from '@/lib/query/params';
import { jobSummarySchema, listJobs } from '@/lib/views/jobs/list';

export const GET = route(
  {
    right: 'read',
    summary: 'List jobs, by project and name',
    query: pageQuery.extend({ project: nameParam.optional() }),
    response: pageSchema(jobSummarySchema),
  },
  ({ runtime, query }) => listJobs(runtime.db, query, runtime.now()),
);
