import { z } from 'zod';
import { patchRule, rulePatchSchema, ruleSummarySchema } from '@/lib/alerts/config-store';
import { KINDS } from '@/lib/alerts/rules';
import { AppError, parseInput } from '@/lib/base/errors';
import { route } from '@/lib/http/route';
import { nameParam } from '@/lib/query/params';
import { teamOrProject } from '@/lib/settings/params';

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Change an alert rule. Each kind has thresholds of its own',
    params: z.object({ kind: nameParam }),
    query: teamOrProject,
    body: z.looseObject({}),
    documentedBody: z.union(KINDS.map((kind) => rulePatchSchema(kind).meta({ title: kind }))),
    response: ruleSummarySchema,
    audit: 'rule.change',
  },
  async ({ runtime, params, query, body }) => {
    const kind = KINDS.find((known) => known === params.kind);
    if (!kind) throw new AppError('not_found', `There is no such rule. The kinds are ${KINDS.join(', ')}.`);
    return patchRule(runtime.db, kind, query.project, parseInput(rulePatchSchema(kind), body), runtime.now());
  },
);
