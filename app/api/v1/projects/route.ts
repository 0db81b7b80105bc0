import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';
import { listProjects } from '@/lib/projects/list';

export const GET = route('read', ({ runtime, query }) => listProjects(runtime.db, query(pageQuery)));
