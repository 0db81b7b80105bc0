import { z } from 'zod';
import { idParams, nameParam } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { findErrors, findText } from '@/lib/sessions/read/marks';

export const GET = route('read', ({ runtime, params, query }) => {
  const { q } = query(z.object({ q: nameParam.optional() }));
  return q === undefined ? findErrors(runtime.db, params(idParams).id) : findText(runtime.db, params(idParams).id, q);
});
