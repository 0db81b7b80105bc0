import { z } from 'zod';
import { pageQuery } from '@/lib/http/paging';
import { isOrderedRange, listParam, nameParam, timeParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { listSessions } from '@/lib/sessions/read/list';
import { STATUSES } from '@/lib/sessions/status/reason';

const filters = pageQuery
  .extend({
    project: nameParam.optional(),
    host: nameParam.optional(),
    status: listParam(STATUSES).optional(),
    version: nameParam.optional(),
    retried: z.stringbool().optional(),
    from: timeParam.optional(),
    to: timeParam.optional(),
  })
  .refine(isOrderedRange, 'from must not be after to');

export const GET = route('read', ({ runtime, query }) => listSessions(runtime.db, query(filters), runtime.now()));
