import { listAudit } from '@/lib/audit/log';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'The audit log, newest first', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listAudit(runtime.db, query),
);
