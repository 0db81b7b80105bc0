import { z } from 'zod';
import { KINDS } from '@/lib/alerts/rules/catalogue';
import { patchRule, rulePatchSchema } from '@/lib/alerts/rules/store';
import { HttpError, parseOrRefuse } from '@/lib/base/errors';
import { route } from '@/lib/http/route';
import { nameParam, teamOrProject } from '@/lib/query/params';

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Change an alert rule. Each kind has thresholds of its own',
    params: z.object({ kind: nameParam }),
    query: teamOrProject,
    body: z.looseObject({}),
    ownBody: z.union(KINDS.map((kind) => rulePatchSchema(kind).meta({ title: kind }))),
    audit: 'rule.change',
  },
  async ({ runtime, params, query, body }) => {
    const kind = KINDS.find((known) => known === params.kind);
    if (!kind) throw new HttpError(404, 'not_found', `There is no such rule. The kinds are ${KINDS.join(', ')}.`);
    return patchRule(runtime.db, kind, query.project, parseOrRefuse(rulePatchSchema(kind), body), runtime.now());
  },
);
