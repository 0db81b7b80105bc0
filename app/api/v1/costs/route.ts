import { costReport, groupingSchema } from '@/lib/costs/read/report';
import { scopeSchema } from '@/lib/costs/read/scope';
import { linesOfReport, reportColumns } from '@/lib/costs/read/tables';
import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';

export const GET = route('read', async ({ runtime, query }) => {
  const [grouping, { format }] = [query(groupingSchema), query(formatQuery)];
  const report = await costReport(runtime.db, { ...query(scopeSchema), ...grouping });
  return format ? download('costs', format, reportColumns(grouping), [linesOfReport(report)]) : report;
});
