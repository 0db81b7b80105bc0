import { z } from 'zod';
import { returnPathOf } from '@/lib/auth/return-path';
import { signInPath } from '@/lib/base/paths';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

const query = z.object({ next: z.string().optional().describe('The path on this site to go on to afterwards.') });

export const GET = openRoute({ summary: 'Begin single sign-on', query, status: 303 }, async ({ runtime, query }) => {
  const next = returnPathOf(query.next);
  if (!runtime.sso) return withCookies([], signInPath(next));
  const { cookies, location } = await runtime.sso.begin(next);
  return withCookies(cookies, location);
});
