import { z } from 'zod';
import { KINDS } from '@/lib/alerts/rules/catalogue';
import { patchRule, rulePatchSchema } from '@/lib/alerts/rules/store';
import { HttpError } from '@/lib/http/errors';
import { teamOrProject } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const PATCH = route('manage', async ({ runtime, params, query, body }) => {
  const given = params(z.object({ kind: z.string() }));
  const kind = KINDS.find((known) => known === given.kind);
  if (!kind) throw new HttpError(404, 'not_found', `There is no such rule. The kinds are ${KINDS.join(', ')}.`);
  return patchRule(runtime.db, kind, query(teamOrProject), await body(rulePatchSchema(kind)), runtime.now());
});
