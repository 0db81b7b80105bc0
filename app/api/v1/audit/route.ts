import { auditEntrySchema, listAudit } from '@/lib/audit/log';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'The audit log, newest first', query: pageQuery, response: pageSchema(auditEntrySchema) },
  ({ runtime, query }) => listAudit(runtime.db, query),
);
