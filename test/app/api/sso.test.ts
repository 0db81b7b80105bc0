import { beforeAll, expect, test } from 'vitest';
import { freePort } from '@/scripts/postgres.js';
import { browserOf, enter, invite, join } from '../../support/people';
import { logOf, startServer } from '../../support/processes';
import { startProvider } from '../../support/provider';

/** A server, and the provider that it is set up to use. */
async function startBoth({ isProviderDown = false } = {}) {
  const port = await freePort();
  const RUNVIGIL_PUBLIC_URL = `http://127.0.0.1:${port}`;
  const provider = await startProvider(RUNVIGIL_PUBLIC_URL);
  provider.isDown = isProviderDown;
  const server = await startServer({
    args: ['--port', String(port)],
    env: {
      RUNVIGIL_PUBLIC_URL,
      RUNVIGIL_OIDC_ISSUER: provider.issuer,
      RUNVIGIL_OIDC_CLIENT_ID: 'runvigil',
      RUNVIGIL_OIDC_CLIENT_SECRET: 'client-secret',
      RUNVIGIL_OIDC_DOMAINS: 'example.com, Example.org',
    },
  });
  return { ...server, provider };
}

let server;
beforeAll(async () => {
  server = await startBoth();
});

/** Follows the redirects as a browser would, to the dashboard's page at which they end. */
async function signOnAt(server, claims, tamper = (url) => url) {
  server.provider.next = claims;
  const jar = new Map();
  const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');
  let url = new URL('/sign-in/sso', server.url);
  while (url.origin !== server.url || !['/', '/sign-in'].includes(url.pathname)) {
    const response = await fetch(tamper(url.href), { redirect: 'manual', headers: { cookie: cookie() } });
    for (const set of response.headers.getSetCookie()) jar.set(...set.split(';')[0].split(/=(.*)/, 2));
    url = new URL(response.headers.get('location') ?? expect.fail(`${response.status} at ${url.pathname}`), url);
  }
  const browser = browserOf(server, cookie());
  return { ...browser, error: url.searchParams.get('error'), account: await browser.api('/account') };
}

const signOn = (claims, tamper) => signOnAt(server, claims, tamper);

const refused = (error) => ({ error, account: { error: { code: 'unauthenticated' } } });

test('while the provider is down the server starts, passwords work, and single sign-on says so until it is back', async () => {
  const own = await startBoth({ isProviderDown: true });
  expect((await enter(own, (await join(own, 'member')).email)).status).toBe(204);
  expect(await signOnAt(own, { email: 'early@example.com' })).toMatchObject(refused('unreachable'));
  own.provider.isDown = false;
  expect((await signOnAt(own, { email: 'early@example.com' })).error).toBeNull();
});

test('a newcomer from an allowed domain is a viewer, or what their invitation says', async () => {
  await invite(server, 'invited@example.com', 'member');
  expect((await signOn({ email: 'New@example.org' })).account).toMatchObject({
    email: 'new@example.org',
    role: 'viewer',
    hasSso: true,
    hasPassword: false,
  });
  expect((await signOn({ email: 'invited@example.com' })).account.role).toBe('member');
});

test('a user with a password is the same user through the provider', async () => {
  const { id, email } = await join(server, 'admin');
  expect((await signOn({ email })).account).toMatchObject({ id, role: 'admin' });
});

test.each([
  [{ email: 'a@example.net' }, 'other_domain'],
  [{ email: 'a@sub.example.com' }, 'other_domain'],
  [{ email: 'a@notexample.com' }, 'other_domain'],
  [{ email: 'b@example.com', email_verified: false }, 'unverified'],
  [{ email: 'c@example.com', email_verified: undefined }, 'unverified'],
])('%j is refused as %s', async (claims, error) => {
  expect(await signOn(claims)).toMatchObject(refused(error));
});

test('an answer to a sign-on that this browser did not begin is refused', async () => {
  const withOtherState = (url) => (url.includes('/callback/oidc?') ? url.replace(/state=[^&]+/, 'state=other') : url);
  expect(await signOn({ email: 'd@example.com' }, withOtherState)).toMatchObject(
    refused(expect.stringContaining('state')),
  );
});

test('a removed user does not come back as a newcomer, but does when invited again', async () => {
  const { account } = await signOn({ email: 'gone@example.com' });
  await server.request(`/api/v1/users/${account.id}`, { method: 'DELETE' });
  expect(await signOn({ email: 'gone@example.com' })).toMatchObject(refused('removed'));
  await expect.poll(() => logOf(server).at(-1)).toMatchObject({ level: 'warn', code: 'removed' });
  await invite(server, 'gone@example.com', 'member');
  expect((await signOn({ email: 'gone@example.com' })).account).toMatchObject({
    id: account.id,
    role: 'member',
    hasPassword: false,
  });
});
