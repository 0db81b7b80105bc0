import { policySchema } from '@/lib/health/policy';
import { listPolicies, policiesSchema } from '@/lib/health/store/policies';
import { route } from '@/lib/http/route';
import { savePolicy } from '@/lib/pipeline/save-policy';
import { teamOrProject } from '@/lib/settings/params';

export const GET = route(
  { right: 'manage', summary: 'The team’s policy, and those of projects', response: policiesSchema },
  ({ runtime }) => listPolicies(runtime.db),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set the team’s or a project’s policy',
    query: teamOrProject,
    body: policySchema,
    audit: 'policy.set',
    response: policiesSchema,
  },
  async ({ runtime: { db, bus, now }, query, body }) => {
    await bus.publish(await savePolicy(db, query.project, body, now()));
    return listPolicies(db);
  },
);
