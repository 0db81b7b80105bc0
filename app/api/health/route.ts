import { z } from 'zod';
import { openRoute } from '@/lib/http/route';
import { problemSchema } from '@/lib/pipeline/problems';
import { requireReady } from '@/lib/server/health';

export const GET = openRoute(
  {
    summary: 'Whether the server can store events and send alerts',
    ignoresOutage: true,
    response: z.object({ status: z.literal('ready'), problems: z.array(problemSchema) }),
  },
  async ({ runtime }) => ({ status: 'ready' as const, problems: await requireReady(runtime) }),
);
