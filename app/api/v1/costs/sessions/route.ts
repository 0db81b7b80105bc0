import { scopeSchema } from '@/lib/costs/read/scope';
import { listSpenders, measureSchema, totalOfSpenders } from '@/lib/costs/read/spenders';
import { SPENDER_COLUMNS } from '@/lib/costs/read/tables';
import { ANY_LIST } from '@/lib/http/contract';
import { download, everyPage, formatQuery } from '@/lib/http/download';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';

const query = scopeSchema.and(measureSchema).and(formatQuery).and(pageQuery);

export const GET = route(
  { right: 'read', summary: 'The sessions behind a sum, dearest first', query, gives: ANY_LIST },
  async ({ runtime: { db }, query, viewpoint }) => {
    if (!query.format)
      return { ...(await listSpenders(db, query, viewpoint)), total: await totalOfSpenders(db, query) };
    const rows = everyPage((page) => listSpenders(db, { ...query, ...page }, viewpoint));
    return download('costs-by-session', query.format, SPENDER_COLUMNS, rows);
  },
);
