import { policySchema } from '@/lib/health/policy';
import { listPolicies, savePolicy } from '@/lib/health/store/policies';
import { teamOrProject } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const GET = route('manage', ({ runtime }) => listPolicies(runtime.db));

export const PUT = route('manage', async ({ runtime: { db, bus, now }, query, body }) => {
  await bus.publish(await savePolicy(db, query(teamOrProject), await body(policySchema), now()));
  return listPolicies(db);
});
