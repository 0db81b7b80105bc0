import { may } from '@/lib/access/authorize';
import { route } from '@/lib/http/route';
import { listProblems, problemSchema, withoutDetails } from '@/lib/pipeline/problems';
import { pageSchema } from '@/lib/query/page-schema';

export const GET = route(
  { right: 'read', summary: 'List what is wrong with Runvigil itself', response: pageSchema(problemSchema) },
  async ({ runtime, principal }) => {
    const problems = await listProblems(runtime);
    return { items: may(principal, 'manage') ? problems : problems.map(withoutDetails), nextCursor: null };
  },
);
