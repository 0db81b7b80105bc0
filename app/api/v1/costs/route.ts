import { z } from 'zod';
import { isTimeZone } from '@/lib/costs/days';
import { costReport, GROUPINGS } from '@/lib/costs/read/report';
import { isOrderedRange, nameParam, timeParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';

const costQuery = z
  .object({
    groupBy: z.enum(GROUPINGS).default('project'),
    thenBy: z.enum(GROUPINGS).optional(),
    from: timeParam.optional(),
    to: timeParam.optional(),
    timeZone: z.string().refine(isTimeZone, 'must be an IANA name such as Europe/Berlin').default('UTC'),
    project: nameParam.optional(),
  })
  .refine(isOrderedRange, 'from must not be after to');

export const GET = route('read', ({ runtime, query }) => costReport(runtime.db, query(costQuery)));
