import { costReport, groupingSchema } from '@/lib/costs/read/report';
import { scopeSchema } from '@/lib/costs/read/scope';
import { linesOfReport, reportColumns } from '@/lib/costs/read/tables';
import { COST_REPORT } from '@/lib/http/contract';
import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';

const query = scopeSchema.and(groupingSchema).and(formatQuery);

export const GET = route(
  { right: 'read', summary: 'Spend in a range, in groups', query, gives: COST_REPORT },
  async ({ runtime, query }) => {
    const report = await costReport(runtime.db, query);
    return query.format ? download('costs', query.format, reportColumns(query), [linesOfReport(report)]) : report;
  },
);
