import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { everyPage, pageQuery } from '@/lib/query/paging';
import { scopeSchema } from '@/lib/views/costs/scope';
import { listSpenders, measureSchema, spenderPageSchema, totalOfSpenders } from '@/lib/views/costs/spenders';
import { SPENDER_COLUMNS } from '@/lib/views/costs/tables';

const query = scopeSchema.and(measureSchema).and(formatQuery).and(pageQuery);

export const GET = route(
  { right: 'read', summary: 'The sessions behind a sum, dearest first', query, response: spenderPageSchema },
  async ({ runtime: { db }, query, readContext }) => {
    if (!query.format)
      return { ...(await listSpenders(db, query, readContext)), total: await totalOfSpenders(db, query) };
    const rows = everyPage((page) => listSpenders(db, { ...query, ...page }, readContext));
    return download('costs-by-session', query.format, SPENDER_COLUMNS, rows);
  },
);
