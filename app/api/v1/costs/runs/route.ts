import { route } from '@/lib/http/route';
import { endedRunsSchema, loadEndedRuns } from '@/lib/views/costs/runs';
import { scopeSchema } from '@/lib/views/costs/scope';

export const GET = route(
  {
    right: 'read',
    summary: 'The unattended runs that ended, and their spend',
    query: scopeSchema,
    response: endedRunsSchema,
  },
  ({ runtime: { db }, query }) => loadEndedRuns(db, query),
);
