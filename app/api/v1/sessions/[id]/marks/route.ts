import { z } from 'zod';
import { route } from '@/lib/http/route';
import { idParams, nameParam } from '@/lib/query/params';
import { findErrors, findText, stretchSchema } from '@/lib/views/sessions/marks';

const query = z.object({ q: nameParam.optional() }).and(stretchSchema);

export const GET = route(
  { right: 'content', summary: 'The events of a session that are errors, or hold a text', params: idParams, query },
  ({ runtime, params: { id }, query: { q, ...stretch } }) =>
    q === undefined ? findErrors(runtime.db, id, stretch) : findText(runtime.db, id, q, stretch),
);
