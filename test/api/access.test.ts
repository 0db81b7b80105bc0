import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../support/paths';
import { runvigil, startServer } from '../support/processes';

let server;
beforeAll(async () => {
  server = await startServer();
});

const filesNamed = (name) =>
  fs.readdirSync(path.join(ROOT, 'app'), { recursive: true }).filter((file) => path.basename(file) === name);
const urlOf = (file) => `/${path.dirname(file)}`.replace(/\/\(\w+\)/, '').replace(/\[\w+\]/g, 'any') || '/';
const OPEN = ['/api/health', '/api/[...unknown]', '/sign-in', '/sign-in/any'];

const ROUTES = filesNamed('route.ts')
  .flatMap((file) =>
    [...fs.readFileSync(path.join(ROOT, 'app', file), 'utf8').matchAll(/export const (\w+) =/g)].map(([, method]) => [
      method,
      urlOf(file),
    ]),
  )
  .filter(([, url]) => !OPEN.includes(url));

const statusOf = async (route, init) => {
  const response = await server.request(route, init);
  await response.body?.cancel();
  return response.status;
};
const mint = (scope) => server.api('/tokens', { method: 'POST', json: { name: scope, scope } });
const redeem = (link) => fetch(link, { redirect: 'manual' });

async function cookie() {
  const { url } = await server.api('/sign-in-links', { method: 'POST' });
  return (await redeem(url)).headers.getSetCookie()[0].split(';')[0];
}

test.each(ROUTES)('%s %s refuses no token and a wrong one', async (method, url) => {
  expect([await statusOf(url, { method, token: null }), await statusOf(url, { method, token: 'wrong' })]).toEqual([
    401, 401,
  ]);
});

test.each(
  filesNamed('page.tsx')
    .map(urlOf)
    .filter((url) => !OPEN.includes(url)),
)('the page %s sends a stranger to sign in', async (url) => {
  expect((await server.request(url, { token: null })).headers.get('location')).toBe('/sign-in');
});

async function reachableWith(token) {
  const reachable = [];
  for (const [method, url] of ROUTES)
    if ((await statusOf(url, { method, token })) !== 403) reachable.push(`${method} ${url}`);
  return reachable;
}

test('an ingest token can do an agent’s work, and nothing else', async () => {
  expect((await reachableWith(server.token)).sort()).toEqual([
    'GET /api/v1/agent',
    'POST /api/v1/control',
    'POST /api/v1/ingest',
    'POST /api/v1/typing',
  ]);
});

test('a read token writes nothing and sees no settings', async () => {
  const reachable = (await reachableWith((await mint('read')).token)).filter((route) => route.includes('/api/'));
  expect(reachable).toContain('GET /api/v1/sessions');
  expect(
    reachable.filter((route) => !route.startsWith('GET') || /tokens|rules|channels|policy|prices/.test(route)),
  ).toEqual([]);
});

test('a revoked token stops at once, and no list shows a token’s secret', async () => {
  const { id, token } = await mint('read');
  expect(JSON.stringify(await server.api('/tokens'))).not.toContain(token);
  expect(await statusOf(`/api/v1/tokens/${id}`, { method: 'DELETE' })).toBe(204);
  expect(await statusOf('/api/v1/sessions', { token })).toBe(401);
});

test('the printed link signs in once, with a cookie that scripts cannot read', async () => {
  await fetch(server.link, { method: 'HEAD' });
  const first = await redeem(server.link);
  expect([first.headers.get('location'), first.headers.getSetCookie()[0]]).toEqual([
    '/',
    expect.stringMatching(/HttpOnly; SameSite=Lax/),
  ]);
  const second = await redeem(server.link);
  expect([second.headers.get('location'), second.headers.getSetCookie()]).toEqual(['/sign-in?expired', []]);
});

test('runvigil link gives a new link on the server’s machine', async () => {
  const { stdout } = await runvigil(['link'], { HOME: server.home }).exited;
  expect((await redeem(stdout.trim())).headers.get('location')).toBe('/');
});

test('a cookie changes nothing from another site', async () => {
  const write = async (origin) =>
    statusOf('/api/v1/tokens', {
      method: 'POST',
      token: null,
      json: { name: 'a', scope: 'read' },
      headers: { cookie: await cookie(), origin },
    });
  expect([await write('http://127.0.0.1:1'), await write(server.url)]).toEqual([403, 201]);
});

test('signing out ends the sign-in on the server too', async () => {
  const asAdmin = { token: null, headers: { cookie: await cookie(), origin: server.url } };
  expect(await statusOf('/api/v1/sessions', asAdmin)).toBe(200);
  await statusOf('/sign-out', { ...asAdmin, method: 'POST' });
  expect(await statusOf('/api/v1/sessions', asAdmin)).toBe(401);
});
