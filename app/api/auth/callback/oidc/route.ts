import { signInPath } from '@/lib/base/paths';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute(
  { summary: 'Where the sign-on provider sends the browser back', status: 303 },
  async ({ request, runtime: { sso } }) => {
    if (!sso) return withCookies([], signInPath());
    const { cookies, location } = await sso.finish(request);
    return withCookies(cookies, location);
  },
);
