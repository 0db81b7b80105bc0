import { route } from '@/lib/http/route';
import { scopeSchema } from '@/lib/views/costs/scope';
import { loadOutputReport, outputReportSchema } from '@/lib/views/output/report';

export const GET = route(
  {
    right: 'read',
    summary: 'What each project produced, and the spend of runs that produced nothing',
    query: scopeSchema,
    response: outputReportSchema,
  },
  ({ runtime: { db }, query }) => loadOutputReport(db, query),
);
