import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { everyPage, pageQuery } from '@/lib/query/paging';
import { SESSION_COLUMNS } from '@/lib/views/costs/export-columns';
import { foundSessionSchema, listSessions, sessionFilterSchema } from '@/lib/views/sessions/list';

const query = sessionFilterSchema.and(formatQuery).and(pageQuery);

export const GET = route(
  { right: 'read', summary: 'List or search sessions', query, response: pageSchema(foundSessionSchema) },
  async ({ runtime: { db }, query, readContext }) => {
    if (!query.format) return listSessions(db, query, readContext);
    return download(
      'sessions',
      query.format,
      SESSION_COLUMNS,
      everyPage((page) => listSessions(db, { ...query, ...page }, readContext)),
    );
  },
);
