import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';
import { listProjects } from '@/lib/views/projects/list';

export const GET = route(
  { right: 'read', summary: 'List projects', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listProjects(runtime.db, query),
);
