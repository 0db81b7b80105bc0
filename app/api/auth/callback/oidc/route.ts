import { signInPathFor } from '@/lib/access/faults';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute(
  { summary: 'Where the sign-on provider sends the browser back', status: 303 },
  async ({ request, runtime }) => {
    if (!runtime.config.hasSso) return withCookies([], '/sign-in');
    return runtime.signIn.finishSso(request).catch((error: unknown) => {
      runtime.log.failure('Single sign-on', error);
      return withCookies([], signInPathFor('unreachable'));
    });
  },
);
