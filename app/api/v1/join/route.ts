import { joinRequestSchema, signInWithInvitation } from '@/lib/auth/password-sign-in';
import { clientAddressOf } from '@/lib/http/client-address';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const POST = openRoute(
  { summary: 'Accept an invitation, and sign in', body: joinRequestSchema, status: 204 },
  async ({ request, runtime, body }) =>
    withCookies(await signInWithInvitation(runtime, body, clientAddressOf(request))),
);
