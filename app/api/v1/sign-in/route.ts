import { credentialsSchema, signInWithPassword } from '@/lib/auth/password-sign-in';
import { clientAddressOf } from '@/lib/http/client-address';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const POST = openRoute(
  { summary: 'Sign in with a password', body: credentialsSchema, status: 204 },
  async ({ request, runtime, body }) => withCookies(await signInWithPassword(runtime, body, clientAddressOf(request))),
);
