import { route } from '@/lib/http/route';
import { loadOverview } from '@/lib/views/sessions/overview';

export const GET = route(
  { right: 'read', summary: 'The sessions that need a person, are live, or just ended' },
  ({ runtime, readContext }) => loadOverview(runtime.db, readContext),
);
