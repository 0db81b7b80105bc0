import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { freePort } from '@/scripts/postgres.js';
import { browserOf, enter, join } from '../../support/people';
import { logOf, startServer } from '../../support/processes';
import { CookieJar, ssoVariables, startProvider, type TestProvider, visitProvider } from '../../support/provider';
import { listening } from '../../support/receiver';
import { scratch } from '../../support/scope';
import { makePrivateCertificate } from '../../support/tls';

/** No resolver knows this name, so the server can reach the provider only through the proxy. */
const PROVIDER_HOST = 'id.invalid';

/** A proxy whose every tunnel ends at the provider. Returns the variables that a server needs to use it. */
async function startProxyTo(provider: TestProvider): Promise<Record<string, string>> {
  const { ca, cert, key } = makePrivateCertificate(`DNS:${PROVIDER_HOST}`);
  const tls = https.createServer({ cert, key }, provider.handle);
  const proxy = http.createServer().on('connect', (_request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    tls.emit('connection', socket);
  });
  const caFile = path.join(scratch(), 'ca');
  fs.writeFileSync(caFile, ca);
  return { HTTPS_PROXY: `http://127.0.0.1:${await listening(proxy)}`, NODE_EXTRA_CA_CERTS: caFile };
}

let server: Awaited<ReturnType<typeof startServer>>;
let provider: TestProvider;
let whileDown: { password: number; location: string | null };

beforeAll(async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  provider = await startProvider(url, 'okta', `https://${PROVIDER_HOST}`);
  provider.isDown = true;
  const env = { ...ssoVariables(url, provider), ...(await startProxyTo(provider)) };
  server = await startServer({ args: ['--port', String(port)], env });
  whileDown = {
    password: (await enter(server, (await join(server, 'member')).email)).status,
    location: (await browserOf(server).request('/sign-in/sso?next=/alerts')).headers.get('location'),
  };
  provider.isDown = false;
});

async function signOn(person: Record<string, unknown>, next = '/') {
  const jar = new CookieJar();
  const visit = async (url: string): Promise<string> => {
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: jar.header } });
    jar.keep(response.headers.getSetCookie());
    return response.headers.get('location') ?? '';
  };
  const atProvider = await visit(`${server.url}/sign-in/sso?${new URLSearchParams({ next })}`);
  const location = await visit(await visitProvider(provider, atProvider, person));
  const browser = browserOf(server, jar.header);
  return { ...browser, location, account: await browser.api('/account') };
}

test('while the provider is down the server starts, passwords work, and single sign-on says so', () => {
  expect(whileDown).toEqual({ password: 204, location: '/sign-in?error=unreachable&next=%2Falerts' });
});

test('a newcomer signs on through HTTPS_PROXY, and comes back to the link that they opened', async () => {
  expect(await signOn({ email: 'New@example.org' }, '/sessions/s1?event=e1')).toMatchObject({
    location: '/sessions/s1?event=e1',
    account: { email: 'new@example.org', role: 'viewer', hasSso: true, hasPassword: false },
  });
});

test('a link to another site leads to the overview', async () => {
  expect((await signOn({ email: 'a@example.com' }, '//elsewhere.example')).location).toBe('/');
});

test('a refusal is logged with its reason, and without the address', async () => {
  expect((await signOn({ email: 'a@example.net' })).location).toBe('/sign-in?error=other_domain');
  await expect
    .poll(() => logOf(server))
    .toContainEqual(expect.objectContaining({ level: 'warn', code: 'other_domain' }));
  expect(server.process.stderr()).not.toContain('a@example.net');
});

test('a group’s projects are set through the API, and limit its members at once', async () => {
  const route = `/api/v1/sso-groups/${encodeURIComponent('/Pay & billing')}`;
  const put = async (projects: unknown) => (await server.request(route, { method: 'PUT', json: { projects } })).status;
  expect([await put([]), await put(null), await put(['api'])]).toEqual([400, 400, 204]);
  const user = await signOn({ email: 'grouped@example.com', groups: ['/Pay & billing'] });
  const projects = [{ project: 'api', role: 'member' }];
  expect(user.account.projects).toEqual(projects);
  expect((await server.api('/sso-groups')).items).toEqual([{ name: '/Pay & billing', projects, users: 1 }]);
  await server.request(route, { method: 'DELETE' });
  expect((await user.api('/account')).projects).toEqual([]);
});
