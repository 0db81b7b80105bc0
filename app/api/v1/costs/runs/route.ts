import { loadEndedRuns } from '@/lib/costs/read/runs';
import { scopeSchema } from '@/lib/costs/read/scope';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'read', summary: 'The unattended runs that ended, and their spend', query: scopeSchema },
  ({ runtime: { db }, query }) => loadEndedRuns(db, query),
);
