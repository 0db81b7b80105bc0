import { beforeAll, describe, expect, test } from 'vitest';
import { freePort } from '@/scripts/postgres.js';
import { openPage } from '../support/browser';
import { invite, join, PASSWORD } from '../support/people';
import { startServer } from '../support/processes';
import { ssoVariables, startProvider, type TestProvider } from '../support/provider';
import { found } from '../support/scope';

const LINK = '/sessions?q=billing&status=failed';

describe.skipIf(!found.chromium)('signing in', () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  let provider: TestProvider;
  beforeAll(async () => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    provider = await startProvider(url, 'okta');
    server = await startServer({ args: ['--port', String(port)], env: ssoVariables(url, provider) });
  });

  const click = (page, name: string) => page.getByRole('button', { name, exact: true }).click();
  const signOn = (page) => page.getByRole('link', { name: 'Use single sign-on' }).click();

  async function enter(page, email: string): Promise<void> {
    await page.waitForLoadState('networkidle');
    await page.getByLabel('Email address').fill(email);
    await page.getByLabel('Password').fill(PASSWORD);
    await click(page, 'Sign in');
  }

  test('a password leads on to the link that was opened, and the first single sign-on asks for it once', async () => {
    const { email } = await join(server, 'member');
    const page = await openPage(server.url + LINK);
    await enter(page, email);
    await page.waitForURL(LINK);

    provider.next = { email };
    const other = await openPage(server.url + LINK);
    await signOn(other);
    await other.getByText('Your address has a password here').waitFor();
    await enter(other, email);
    await other.waitForURL(LINK);
    expect((await server.api('/users')).items).toContainEqual(expect.objectContaining({ email, hasSso: true }));
  });

  test('a single sign-on that has ended is renewed without a click, but not after signing out', async () => {
    provider.next = { email: 'renewed@example.com' };
    const page = await openPage(server.url + LINK);
    await signOn(page);
    await page.waitForURL(LINK);

    const asked = provider.requests.length;
    await page.context().clearCookies({ name: /session_token/ });
    await page.goto('/account', { waitUntil: 'commit' });
    await click(page, 'Sign out');
    await page.getByRole('link', { name: 'Use single sign-on' }).waitFor();
    expect([provider.requests.length - asked, page.errors]).toEqual([1, []]);
  });

  test('an admin who changes their password is asked about their open invitations, and keeps them by default', async () => {
    const admin = await join(server, 'admin');
    await invite(admin, 'waiting@example.com', 'member');
    const page = await openPage(`${server.url}/account`);
    await enter(page, admin.email);
    const choice = page.getByRole('checkbox', { name: 'Also withdraw the 1 open invitation that I made' });
    const changePassword = async () => {
      await page.getByLabel('Current password').fill(PASSWORD);
      await page.getByLabel('New password').fill(PASSWORD);
      await Promise.all([
        page.waitForResponse((reply) => reply.request().method() === 'PATCH'),
        click(page, 'Set the password'),
      ]);
      return (await server.api('/invitations')).items.map(({ email }) => email);
    };
    expect(await changePassword()).toContain('waiting@example.com');
    await choice.check();
    expect(await changePassword()).not.toContain('waiting@example.com');
  });
});
