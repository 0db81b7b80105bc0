import { policySchema } from '@/lib/health/policy';
import { listPolicies, savePolicy } from '@/lib/health/store/policies';
import { route } from '@/lib/http/route';
import { teamOrProject } from '@/lib/query/params';

export const GET = route({ right: 'manage', summary: 'The team’s policy, and those of projects' }, ({ runtime }) =>
  listPolicies(runtime.db),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set the team’s or a project’s policy',
    query: teamOrProject,
    body: policySchema,
    audit: 'policy.set',
  },
  async ({ runtime: { db, bus, now }, query, body }) => {
    await bus.publish(await savePolicy(db, query.project, body, now()));
    return listPolicies(db);
  },
);
