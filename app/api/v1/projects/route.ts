import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { listProjects, projectSummarySchema } from '@/lib/views/projects/list';

export const GET = route(
  { right: 'read', summary: 'List projects', query: pageQuery, response: pageSchema(projectSummarySchema) },
  ({ runtime, query }) => listProjects(runtime.db, query),
);
