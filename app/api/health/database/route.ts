import { z } from 'zod';
import { openRoute } from '@/lib/http/route';
import { requireDatabase } from '@/lib/server/health';

export const GET = openRoute(
  {
    summary: 'Whether the server’s database answers, whatever the state of its other work',
    ignoresOutage: true,
    response: z.object({ status: z.literal('connected') }),
  },
  async ({ runtime }) => {
    await requireDatabase(runtime);
    return { status: 'connected' as const };
  },
);
