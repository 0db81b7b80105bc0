import { scopeSchema } from '@/lib/costs/read/scope';
import { listSpenders, measureSchema, totalOfSpenders } from '@/lib/costs/read/spenders';
import { SPENDER_COLUMNS } from '@/lib/costs/read/tables';
import { download, everyPage, formatQuery } from '@/lib/http/download';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';

export const GET = route('read', async ({ runtime: { db, now }, query }) => {
  const asked = { ...query(scopeSchema), ...query(measureSchema) };
  const { format } = query(formatQuery);
  if (!format)
    return {
      ...(await listSpenders(db, { ...asked, ...query(pageQuery) }, now())),
      total: await totalOfSpenders(db, asked),
    };
  const rows = everyPage((page) => listSpenders(db, { ...asked, ...page }, now()));
  return download('costs-by-session', format, SPENDER_COLUMNS, rows);
});
