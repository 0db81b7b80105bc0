import { route } from '@/lib/http/route';
import { serverTimeOf } from '@/lib/pipeline/loops/context';
import { loadLoopStatuses, loopStatusSchema } from '@/lib/pipeline/loops/records';
import { pageSchema } from '@/lib/query/page-schema';

export const GET = route(
  {
    right: 'manage',
    summary: 'List the background loops, with each one’s last success and error',
    response: pageSchema(loopStatusSchema),
  },
  async ({ runtime }) => ({ items: await loadLoopStatuses(runtime.db, serverTimeOf(runtime)), nextCursor: null }),
);
