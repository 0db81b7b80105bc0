import { signInPathFor } from '@/lib/auth/sign-in-errors';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute(
  { summary: 'Where the sign-on provider sends the browser back', status: 303 },
  async ({ request, runtime }) => {
    if (!runtime.config.hasSso) return withCookies([], '/sign-in');
    const response = await runtime.signIn.finishSso(request).catch((error: unknown) => {
      runtime.log.failure('Single sign-on', error);
      return withCookies([], signInPathFor('unreachable'));
    });
    const code = /[?&]error=(\w{1,40})/.exec(response.headers.get('location') ?? '')?.[1];
    if (code) runtime.log.warn({ code }, 'Single sign-on let nobody in');
    return response;
  },
);
