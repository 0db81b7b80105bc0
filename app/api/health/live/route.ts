import { z } from 'zod';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute(
  {
    summary: 'Whether the process answers, whatever the state of its database',
    ignoresOutage: true,
    response: z.object({ status: z.literal('alive') }),
  },
  async () => ({ status: 'alive' as const }),
);
