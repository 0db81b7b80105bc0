import { z } from 'zod';
import { healthReport } from '@/lib/health/read/report';
import { nameParam, timeParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { DAY } from '@/lib/time';

const scope = z.object({ from: timeParam.optional(), project: nameParam.optional() });

export const GET = route('read', ({ runtime, query }) => {
  const now = runtime.now();
  const { from = now - 7 * DAY, project } = query(scope);
  return healthReport(runtime.db, { from, project, now });
});
