import { z } from 'zod';
import { policySchema } from '@/lib/health/policy';
import { listPolicies, policiesSchema } from '@/lib/health/store/policies';
import { route } from '@/lib/http/route';
import { savePolicy } from '@/lib/pipeline/save-policy';
import { teamOrProject } from '@/lib/settings/params';

const revisionParam = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a revision that GET /policy returned')
  .transform(Number);

export const GET = route(
  { right: 'manage', summary: 'The team’s policy, and those of projects', response: policiesSchema },
  ({ runtime }) => listPolicies(runtime.db),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set the team’s or a project’s policy',
    query: teamOrProject.extend({ revision: revisionParam.optional() }),
    body: policySchema,
    audit: 'policy.set',
    auditDetails: ({ query: { project }, body }) => ({ project, ...body }),
    response: policiesSchema,
  },
  async ({ runtime: { db, bus, now }, query, body }) => {
    await bus.publish(await savePolicy(db, query.project, body, now(), query.revision));
    return listPolicies(db);
  },
);
