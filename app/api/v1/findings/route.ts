import { listFindings } from '@/lib/health/read/findings';
import { pageQuery } from '@/lib/http/paging';
import { nameParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';

const filters = pageQuery.extend({ session: nameParam.optional() });

export const GET = route('read', ({ runtime, query }) => listFindings(runtime.db, query(filters)));
