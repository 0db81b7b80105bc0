import { listHosts } from '@/lib/hosts/list';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';

export const GET = route('read', ({ runtime, query }) => listHosts(runtime.db, query(pageQuery), runtime.now()));
