import { z } from 'zod';
import { DAY } from '@/lib/base/time';
import { route } from '@/lib/http/route';
import { nameParam, timeParam } from '@/lib/query/params';
import { healthReport, healthReportSchema } from '@/lib/views/health/report';

const query = z.object({ from: timeParam.optional(), project: nameParam.optional() });

export const GET = route(
  {
    right: 'read',
    summary: 'MCP servers, versions, retries and limits across the fleet',
    query,
    response: healthReportSchema,
  },
  ({ runtime, query, readContext: { now } }) =>
    healthReport(runtime.db, { from: query.from ?? now - 7 * DAY, project: query.project, now }),
);
