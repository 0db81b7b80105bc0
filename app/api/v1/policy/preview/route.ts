import { policySchema } from '@/lib/health/policy';
import { previewPolicy } from '@/lib/health/store/policies';
import { route } from '@/lib/http/route';
import { teamOrProject } from '@/lib/query/params';

export const POST = route(
  {
    right: 'manage',
    summary: 'The recent sessions that a policy would flag',
    query: teamOrProject,
    body: policySchema,
    audit: null,
  },
  ({ runtime, query, body, viewpoint }) => previewPolicy(runtime.db, query.project, body, viewpoint),
);
