import { signInPathFor } from '@/lib/auth/sign-in-errors';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute({ summary: 'Begin single sign-on', status: 303 }, async ({ runtime }) => {
  if (!runtime.config.hasSso) return withCookies([], '/sign-in');
  try {
    const { cookies, location } = await runtime.signIn.beginSso();
    return withCookies(cookies, location);
  } catch (error) {
    runtime.log.failure('Single sign-on', error);
    return withCookies([], signInPathFor('unreachable'));
  }
});
