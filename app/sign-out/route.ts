import { redirectWithCookies, route } from '@/lib/http/route';

export const POST = route('read', async ({ request, runtime }) =>
  redirectWithCookies('/sign-in', await runtime.signIn.signOut(request.headers)),
);
