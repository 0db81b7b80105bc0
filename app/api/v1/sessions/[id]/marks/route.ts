import { z } from 'zod';
import { idParams, nameParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { findErrors, findText, stretchSchema } from '@/lib/sessions/read/marks';

export const GET = route('read', ({ runtime, params, query }) => {
  const { q } = query(z.object({ q: nameParam.optional() }));
  const [{ id }, stretch] = [params(idParams), query(stretchSchema)];
  return q === undefined ? findErrors(runtime.db, id, stretch) : findText(runtime.db, id, q, stretch);
});
