import { ANY_LIST } from '@/lib/http/contract';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';
import { listProjects } from '@/lib/projects/list';

export const GET = route(
  { right: 'read', summary: 'List projects', query: pageQuery, gives: ANY_LIST },
  ({ runtime, query }) => listProjects(runtime.db, query),
);
