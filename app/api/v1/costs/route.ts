import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { reportColumns, rowsOfReport } from '@/lib/views/costs/export-columns';
import { costReport, costReportSchema, groupingSchema } from '@/lib/views/costs/report';
import { scopeSchema } from '@/lib/views/costs/scope';

const query = scopeSchema.and(groupingSchema).and(formatQuery);

export const GET = route(
  { right: 'read', summary: 'Spend in a range, in groups', query, response: costReportSchema },
  async ({ runtime, query }) => {
    const report = await costReport(runtime.db, query);
    return query.format ? download('costs', query.format, reportColumns(query), [rowsOfReport(report)]) : report;
  },
);
