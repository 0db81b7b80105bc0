import { z } from 'zod';
import { toIso } from '@/lib/base/time';
import { route } from '@/lib/http/route';
import { cronTimes } from '@/lib/jobs/schedule';
import { cronSchema } from '@/lib/jobs/settings';
import { timeZoneParam } from '@/lib/query/params';

export const GET = route(
  {
    right: 'read',
    summary: 'The next three times of a cron expression',
    query: z.object({ cron: cronSchema, timeZone: timeZoneParam }),
    response: z.object({ times: z.array(z.iso.datetime()) }),
  },
  async ({ runtime, query }) => ({ times: cronTimes(query.cron, query.timeZone, runtime.now(), 3).map(toIso) }),
);
