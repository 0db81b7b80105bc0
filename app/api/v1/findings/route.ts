import { listFindings } from '@/lib/health/read/findings';
import { FINDING, pageSchema } from '@/lib/http/contract';
import { pageQuery } from '@/lib/http/paging';
import { nameParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';

const query = pageQuery.extend({ session: nameParam.optional() });

export const GET = route(
  { right: 'read', summary: 'List the findings of health checks', query, gives: pageSchema(FINDING) },
  ({ runtime, query }) => listFindings(runtime.db, query),
);
