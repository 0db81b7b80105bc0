import { z } from 'zod';
import { healthReport } from '@/lib/health/read/report';
import { nameParam, timeParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { DAY } from '@/lib/time';

const query = z.object({ from: timeParam.optional(), project: nameParam.optional() });

export const GET = route(
  { right: 'read', summary: 'MCP servers, versions, retries and limits across the fleet', query },
  ({ runtime, query, viewpoint: { now } }) =>
    healthReport(runtime.db, { from: query.from ?? now - 7 * DAY, project: query.project, now }),
);
