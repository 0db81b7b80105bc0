import { z } from 'zod';
import { openRoute } from '@/lib/http/route';
import { requireReady } from '@/lib/server/readiness';

export const GET = openRoute(
  { summary: 'Whether the server can do its work', response: z.object({ status: z.literal('ready') }) },
  async ({ runtime }) => {
    await requireReady(runtime.db);
    return { status: 'ready' as const };
  },
);
