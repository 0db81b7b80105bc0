import { z } from 'zod';
import { listAlerts } from '@/lib/alerts/read/list';
import { ALERT_STATES } from '@/lib/alerts/read/present';
import { KINDS } from '@/lib/alerts/rules/catalogue';
import { ALERT, pageSchema } from '@/lib/http/contract';
import { pageQuery } from '@/lib/http/paging';
import { listParam, nameParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';

const query = pageQuery.extend({
  state: listParam(ALERT_STATES).optional(),
  kind: z.enum(KINDS).optional(),
  project: nameParam.optional(),
  host: nameParam.optional(),
  session: nameParam.optional(),
});

export const GET = route(
  { right: 'read', summary: 'List alerts, newest first', query, gives: pageSchema(ALERT) },
  ({ runtime, query, viewpoint }) => listAlerts(runtime.db, query, viewpoint),
);
