import { z } from 'zod';
import { pageQuery } from '@/lib/http/paging';
import { isOrderedRange, nameParam, timeParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { listSessions } from '@/lib/sessions/read/list';
import { STATUSES } from '@/lib/sessions/status/reason';

const statuses = z
  .string()
  .transform((text) => text.split(','))
  .pipe(z.array(z.enum(STATUSES)));

const filters = pageQuery
  .extend({
    project: nameParam.optional(),
    host: nameParam.optional(),
    status: statuses.optional(),
    from: timeParam.optional(),
    to: timeParam.optional(),
  })
  .refine(isOrderedRange, 'from must not be after to');

export const GET = route('read', ({ runtime, query }) => listSessions(runtime.db, query(filters), runtime.now()));
