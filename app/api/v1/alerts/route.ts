import { z } from 'zod';
import { ALERT_STATES, alertSchema } from '@/lib/alerts/present';
import { KINDS } from '@/lib/alerts/rules';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { listParam, nameParam } from '@/lib/query/params';
import { listAlerts } from '@/lib/views/alerts/list';

const query = pageQuery.extend({
  state: listParam(ALERT_STATES).optional(),
  kind: z.enum(KINDS).optional(),
  project: nameParam.optional(),
  host: nameParam.optional(),
  job: nameParam.optional(),
  session: nameParam.optional(),
});

export const GET = route(
  { right: 'read', summary: 'List alerts, newest first', query, response: pageSchema(alertSchema) },
  ({ runtime, query, readContext }) => listAlerts(runtime.db, query, readContext),
);
