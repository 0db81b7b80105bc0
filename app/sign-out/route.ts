import { withCookies } from '@/lib/http/responses';
import { route } from '@/lib/http/route';

export const POST = route(
  { right: 'account', summary: 'Sign out', status: 303, audit: null },
  async ({ request, runtime }) => {
    const cookies = await runtime.signIn.signOut(request.headers);
    await runtime.bus.publishAccess();
    return withCookies(cookies, '/sign-in');
  },
);
