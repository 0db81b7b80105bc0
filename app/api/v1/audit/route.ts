import { listAudit } from '@/lib/audit/log';
import { ANY_LIST } from '@/lib/http/contract';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'manage', summary: 'The audit log, newest first', query: pageQuery, gives: ANY_LIST },
  ({ runtime, query }) => listAudit(runtime.db, query),
);
