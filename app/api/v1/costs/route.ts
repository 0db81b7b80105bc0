import { costReport, groupingSchema } from '@/lib/costs/read/report';
import { rowsOfReport } from '@/lib/costs/read/rows';
import { scopeSchema } from '@/lib/costs/read/scope';
import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';

export const GET = route('read', async ({ runtime, query }) => {
  const [grouping, { format }] = [query(groupingSchema), query(formatQuery)];
  const report = await costReport(runtime.db, { ...query(scopeSchema), ...grouping });
  return format ? download('costs', format, [rowsOfReport(report, grouping)]) : report;
});
