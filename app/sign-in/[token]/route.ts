import { z } from 'zod';
import { openRoute, redirectWithCookies } from '@/lib/http/route';

export const GET = openRoute(async ({ request, runtime, params }) => {
  const cookies = await runtime.signIn.redeem(params(z.object({ token: z.string() })).token, request.headers);
  return redirectWithCookies(cookies.length > 0 ? '/' : '/sign-in?expired', cookies);
});

/** Link checkers ask this way, and must not use the link up. */
export const HEAD = openRoute(async () => new Response(null, { status: 204 }));
