import { route } from '@/lib/http/route';
import { loadOverview, overviewSchema } from '@/lib/views/sessions/overview';

export const GET = route(
  { right: 'read', summary: 'The sessions that need a person, are live, or just ended', response: overviewSchema },
  ({ runtime, readContext }) => loadOverview(runtime.db, readContext),
);
