import { openRoute } from '@/lib/http/route';

export const GET = openRoute(
  { summary: 'Whether the process answers, whatever the state of its database' },
  async () => ({ status: 'alive' }),
);
