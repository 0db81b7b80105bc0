import { policySchema } from '@/lib/health/policy';
import { previewPolicy } from '@/lib/health/store/policies';
import { teamOrProject } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const POST = route('manage', async ({ runtime, query, body }) =>
  previewPolicy(runtime.db, query(teamOrProject), await body(policySchema), runtime.now()),
);
