import { z } from 'zod';
import { recordChange } from '@/lib/audit/log';
import { signInPath } from '@/lib/base/paths';
import { clientAddressOf } from '@/lib/http/client-address';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';
import { nameParam } from '@/lib/query/params';

const params = z.object({ token: nameParam });

export const GET = openRoute(
  { summary: 'Sign in with a printed link', params, status: 303 },
  async ({ request, runtime, params }) => {
    const cookies = await runtime.signIn.withLink(params.token);
    if (cookies.length > 0)
      await recordChange(runtime.db, {
        at: runtime.now(),
        actor: 'The first admin',
        action: 'link.use',
        details: { client: clientAddressOf(request) },
      });
    return withCookies(cookies, cookies.length > 0 ? '/' : signInPath('/', 'expired'));
  },
);

export const HEAD = openRoute(
  { summary: 'Leave the link unused, for link checkers', params, status: 204 },
  async () => undefined,
);
