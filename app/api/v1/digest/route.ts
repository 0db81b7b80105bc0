import { z } from 'zod';
import { digestSchema } from '@/lib/channels/digest';
import { route } from '@/lib/http/route';
import { nameParam, timeZoneParam } from '@/lib/query/params';
import { loadDigest } from '@/lib/views/digest/digest';

export const GET = route(
  {
    right: 'read',
    summary: 'Last week’s digest',
    query: z.object({ project: nameParam.optional(), timeZone: timeZoneParam }),
    response: digestSchema,
  },
  ({ runtime: { db }, query: { project, timeZone }, readContext: { now, publicUrl } }) =>
    loadDigest(db, { at: now, timeZone, projects: project === undefined ? [] : [project] }, publicUrl),
);
