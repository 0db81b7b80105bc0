// The server's side of signing in, without its pages, on a clock that moves only when a test says so.
import { vi } from 'vitest';
import type { Db } from '@/db/database';
import { Cookies, loadCookiePrefix } from '@/lib/auth/cookies';
import { SignIn } from '@/lib/auth/sign-in';
import { SsoFlow } from '@/lib/auth/sso/flow';
import type { SsoSettings } from '@/lib/auth/sso/settings';
import { readVariables } from '@/lib/server/variables';
import { PUBLIC_URL, T0 } from './feed';
import { CookieJar, type ProviderKind, ssoVariables, startProvider, visitProvider } from './provider';

export const headersOf = (jar: CookieJar): Headers => new Headers({ cookie: jar.header });

export async function startSignOn(db: Db, kind: ProviderKind, variables: Record<string, string> = {}) {
  const provider = await startProvider(PUBLIC_URL, kind);
  const clock = { now: T0 };
  const now = () => clock.now;
  const cookies = new Cookies(PUBLIC_URL, await loadCookiePrefix(db));
  const signIn = new SignIn(db, cookies, PUBLIC_URL, now);
  const log = { debug: vi.fn(), info: vi.fn(), warn: vi.fn(), failure: vi.fn() };
  const context = { db, signIn, log, now, bus: { publishAccess: async () => {} } };
  const settings = readVariables({ ...ssoVariables(PUBLIC_URL, provider), ...variables }).sso as SsoSettings;
  const flow = new SsoFlow(context, settings, cookies, PUBLIC_URL);
  const principalIn = (jar: CookieJar) => signIn.findPrincipal(headersOf(jar));

  /** Goes to the provider, and returns a function that comes back from it. */
  async function begin(jar: CookieJar, next = '/') {
    const { location, cookies } = await flow.begin(next);
    jar.keep(cookies);
    return async (person: Record<string, unknown>) => {
      const url = await visitProvider(provider, location, person);
      const finished = await flow.finish(new Request(url, { headers: headersOf(jar) }));
      const principal = await principalIn(jar.keep(finished.cookies));
      const error = new URL(finished.location, PUBLIC_URL).searchParams.get('error');
      return { jar, location: finished.location, error, principal, userId: principal?.signIn?.userId };
    };
  }

  const signOn = async (person: Record<string, unknown>, jar = new CookieJar()) => (await begin(jar))(person);
  return { provider, clock, context, signIn, flow, principalIn, begin, signOn };
}
