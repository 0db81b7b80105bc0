// A browser shows the answer to these requests as a page, so each answer is a redirect and never an error.
import { signInPath } from '@/lib/base/paths';
import { isSameOrigin } from '@/lib/http/identify';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

const PAGE_WITH_BUTTON = '/account';

export const POST = openRoute(
  { summary: 'Sign out', status: 303, ignoresOutage: true },
  async ({ request: { headers }, runtime: { availability, bus, config, log, signIn } }) => {
    if (!isSameOrigin(headers, config.publicUrl)) return withCookies([], PAGE_WITH_BUTTON);
    // Even if the database is down, this browser loses its cookie.
    await availability
      .guard(() => signIn.end(headers).then(() => bus.publishAccess()))
      .catch((error: unknown) => log.failure('Ending a sign-in', error));
    return withCookies(signIn.clearCookies(), signInPath());
  },
);

export const GET = openRoute({ summary: 'Go to the page that has the sign-out button', status: 303 }, async () =>
  withCookies([], PAGE_WITH_BUTTON),
);
