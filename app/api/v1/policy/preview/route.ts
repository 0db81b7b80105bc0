import { policySchema } from '@/lib/health/policy';
import { route } from '@/lib/http/route';
import { teamOrProject } from '@/lib/settings/params';
import { policyPreviewSchema, previewPolicy } from '@/lib/views/health/policy-preview';

export const POST = route(
  {
    right: 'manage',
    summary: 'The recent sessions that a policy would flag',
    query: teamOrProject,
    body: policySchema,
    audit: null,
    response: policyPreviewSchema,
  },
  ({ readDb, query, body, readContext }) => previewPolicy(readDb, query.project, body, readContext),
);
