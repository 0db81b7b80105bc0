import { SESSION_COLUMNS } from '@/lib/costs/read/tables';
import { download, everyPage, formatQuery } from '@/lib/http/download';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';
import { listSessions, sessionFilterSchema } from '@/lib/sessions/read/list';

export const GET = route('read', async ({ runtime: { db, now }, query }) => {
  const filter = query(sessionFilterSchema);
  const { format } = query(formatQuery);
  if (!format) return listSessions(db, { ...filter, ...query(pageQuery) }, now());
  return download(
    'sessions',
    format,
    SESSION_COLUMNS,
    everyPage((page) => listSessions(db, { ...filter, ...page }, now())),
  );
});
