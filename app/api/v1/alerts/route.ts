import { z } from 'zod';
import { listAlerts } from '@/lib/alerts/read/list';
import { ALERT_STATES } from '@/lib/alerts/read/present';
import { KINDS } from '@/lib/alerts/rules/catalogue';
import { pageQuery } from '@/lib/http/paging';
import { listParam, nameParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { viewpointOf } from '@/lib/server/runtime';

const filters = pageQuery.extend({
  state: listParam(ALERT_STATES).optional(),
  kind: z.enum(KINDS).optional(),
  project: nameParam.optional(),
  host: nameParam.optional(),
  session: nameParam.optional(),
});

export const GET = route('read', ({ runtime, query }) => listAlerts(runtime.db, query(filters), viewpointOf(runtime)));
