import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { everyPage, pageQuery } from '@/lib/query/paging';
import { SESSION_COST_COLUMNS } from '@/lib/views/costs/export-columns';
import { scopeSchema } from '@/lib/views/costs/scope';
import {
  listSessionCosts,
  measureSchema,
  sessionCostPageSchema,
  totalOfSessionCosts,
} from '@/lib/views/costs/session-costs';
import { exclusionSchema } from '@/lib/views/filters/exclusion';

const query = scopeSchema.and(measureSchema).and(exclusionSchema).and(formatQuery).and(pageQuery);

export const GET = route(
  {
    right: 'read',
    summary: 'The sessions behind a cost, most expensive first',
    query,
    response: sessionCostPageSchema,
  },
  async ({ runtime: { db }, query, readContext }) => {
    if (!query.format)
      return { ...(await listSessionCosts(db, query, readContext)), total: await totalOfSessionCosts(db, query) };
    const rows = everyPage((page) => listSessionCosts(db, { ...query, ...page }, readContext));
    return download('costs-by-session', query.format, SESSION_COST_COLUMNS, rows);
  },
);
