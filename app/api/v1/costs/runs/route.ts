import { route } from '@/lib/http/route';
import { loadEndedRuns } from '@/lib/views/costs/runs';
import { scopeSchema } from '@/lib/views/costs/scope';

export const GET = route(
  { right: 'read', summary: 'The unattended runs that ended, and their spend', query: scopeSchema },
  ({ runtime: { db }, query }) => loadEndedRuns(db, query),
);
