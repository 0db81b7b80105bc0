import { z } from 'zod';
import { findErrors, findText } from '@/lib/events/store';
import { route } from '@/lib/http/route';
import { idParams, nameParam } from '@/lib/query/params';
import { marksSchema, seqRangeSchema } from '@/lib/views/sessions/marks';

const query = z.object({ q: nameParam.optional() }).and(seqRangeSchema);

export const GET = route(
  {
    right: 'content',
    summary: 'The events of a session that are errors, or hold a text',
    params: idParams,
    query,
    response: marksSchema,
  },
  ({ runtime, params: { id }, query: { q, ...range } }) =>
    q === undefined ? findErrors(runtime.db, id, range) : findText(runtime.db, id, q, range),
);
