import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { nameParam } from '@/lib/query/params';
import { findingSchema, listFindings } from '@/lib/views/health/findings';

const query = pageQuery.extend({ session: nameParam.optional() });

export const GET = route(
  { right: 'read', summary: 'List the findings of health checks', query, response: pageSchema(findingSchema) },
  ({ runtime, query }) => listFindings(runtime.db, query),
);
