import { route } from '@/lib/http/route';
import { loadWaitReport, waitFilterSchema, waitReportSchema } from '@/lib/views/sessions/waits';

export const GET = route(
  {
    right: 'read',
    summary: 'The time spent waiting for a person, by project and tool',
    query: waitFilterSchema,
    response: waitReportSchema,
  },
  ({ runtime: { db }, query }) => loadWaitReport(db, query),
);
