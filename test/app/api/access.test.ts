import fs from 'node:fs';
import path from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../support/paths';
import { join } from '../../support/people';
import { runvigil, startServerOnAnyDatabase } from '../../support/processes';

let server;
beforeAll(async () => {
  server = await startServerOnAnyDatabase();
});

const filesNamed = (name) =>
  fs.readdirSync(path.join(ROOT, 'app'), { recursive: true }).filter((file) => path.basename(file) === name);
const urlOf = (file) => `/${path.dirname(file)}`.replace(/\/\(\w+\)/, '').replace(/\[\w+\]/g, 'any') || '/';
const OPEN = [
  '/api/[...unknown]',
  '/api/auth/callback/oidc',
  '/api/health',
  '/api/health/database',
  '/api/health/live',
  '/api/openapi.json',
  '/api/v1/join',
  '/api/v1/sign-in',
  '/join/any',
  '/sign-in',
  '/sign-in/any',
  '/sign-in/sso',
  '/sign-out',
];

const ROUTES = filesNamed('route.ts')
  .flatMap((file) =>
    [...fs.readFileSync(path.join(ROOT, 'app', file), 'utf8').matchAll(/export const (\w+) =/g)].map(([, method]) => [
      method,
      urlOf(file),
    ]),
  )
  .filter(([, url]) => !OPEN.includes(url));

const SETTINGS = /tokens|rules|channels|policy|prices|users|invitations|audit|storage|loops|set-aside|sso-groups/;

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
)('the page %s sends a stranger to sign in, and remembers the link', async (url) => {
  const next = `${url}?event=e1`;
  const location = (await server.request(next, { token: null })).headers.get('location');
  expect(location).toBe(`/sign-in?${new URLSearchParams({ next })}`);
});

async function reachableWith(token, headers) {
  const reachable = [];
  for (const [method, url] of ROUTES)
    if ((await statusOf(url, { method, token, headers })) !== 403) reachable.push(`${method} ${url}`);
  return reachable;
}

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      url: route.replace(/\{\w+\}/g, 'any'),
      ...operation,
    })),
  );
const openApi = async () => (await server.request('/api/openapi.json', { token: null })).json();

test('the OpenAPI document is valid, and has the parameters of the routes’ own schemas', async () => {
  const document = await openApi();
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  expect(document.paths['/api/v1/costs'].get.parameters.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['from', 'groupBy', 'format']),
  );
  expect(JSON.stringify([document.paths['/api/v1/channels'], document.paths['/api/v1/rules/{kind}']])).toMatch(
    /"url".*"modelSilenceSeconds"/,
  );
  expect(document.paths['/api/v1/tokens'].post.requestBody.content['application/json'].schema.required).toEqual([
    'name',
    'scope',
  ]);
});

test('a wrong method is refused with those that the route takes', async () => {
  const response = await server.request('/api/v1/alerts/count', { method: 'PATCH' });
  expect([response.status, response.headers.get('allow'), (await response.json()).error.code]).toEqual([
    405,
    'GET, HEAD, OPTIONS',
    'wrong_method',
  ]);
});

test('every route names the right that it needs, and every write says how it is audited', async () => {
  const guarded = operationsOf(await openApi()).filter((operation) => operation['x-right']);
  expect(guarded.map(({ method, url }) => `${method} ${url}`).sort()).toEqual(
    ROUTES.map((route) => route.join(' ')).sort(),
  );
  expect(guarded.filter((operation) => operation.method !== 'GET' && operation['x-audit'] === undefined)).toEqual([]);
});

test('a viewer changes only their own account; a member also reads content, answers alerts, controls runs and has their own hosts', async () => {
  const viewers = await reachableWith(null, (await join(server, 'viewer')).headers);
  const members = await reachableWith(null, (await join(server, 'member')).headers);
  expect(viewers.filter((route) => !route.startsWith('GET') || SETTINGS.test(route)).sort()).toEqual([
    'DELETE /api/v1/account/channels/any',
    'DELETE /api/v1/account/tokens/any',
    'GET /api/v1/account/channels',
    'GET /api/v1/account/tokens',
    'PATCH /api/v1/account',
    'PUT /api/v1/sessions/any/sharing',
  ]);
  expect(members.filter((route) => !viewers.includes(route)).sort()).toEqual([
    'DELETE /api/v1/removed-servers',
    'DELETE /api/v1/silences/any',
    'GET /api/v1/sessions/any/events',
    'GET /api/v1/sessions/any/live',
    'GET /api/v1/sessions/any/marks',
    'PATCH /api/v1/account/channels/any',
    'PATCH /api/v1/alerts/any',
    'POST /api/v1/account/channels',
    'POST /api/v1/account/channels/any/test',
    'POST /api/v1/account/enrolments',
    'POST /api/v1/executions/any/commands',
    'POST /api/v1/removed-servers',
    'POST /api/v1/sessions/any/commands',
    'POST /api/v1/silences',
  ]);
});

test('no page of the settings opens for a member', async () => {
  const { headers } = await join(server, 'member');
  const pages = filesNamed('page.tsx')
    .map(urlOf)
    .filter((url) => url.startsWith('/settings'));
  const places = await Promise.all(
    pages.map(async (url) => (await server.request(url, { token: null, headers })).headers.get('location')),
  );
  expect(new Set(places)).toEqual(new Set(['/']));
});

test('an ingest token can do an agent’s work, and nothing else', async () => {
  expect((await reachableWith(server.token)).sort()).toEqual([
    'GET /api/v1/agent',
    'POST /api/v1/budget-check',
    'POST /api/v1/control',
    'POST /api/v1/ingest',
    'POST /api/v1/outcomes',
    'POST /api/v1/typing',
    'POST /api/v1/usage',
  ]);
});

test('a read token writes nothing and sees no settings', async () => {
  const reachable = (await reachableWith((await mint('read')).token)).filter((route) => route.includes('/api/'));
  expect(reachable).toContain('GET /api/v1/sessions');
  expect(reachable.filter((route) => !route.startsWith('GET') || SETTINGS.test(route))).toEqual([]);
});

test('a token shows its last use and never its secret, and stops at once when revoked', async () => {
  const { id, token } = await mint('read');
  const lastUse = async () => (await server.api('/tokens')).items.find((one) => one.id === id).lastUsedAt;
  expect([await lastUse(), await statusOf('/api/v1/sessions', { token }), await lastUse()]).toEqual([
    null,
    200,
    expect.any(String),
  ]);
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
  expect([second.headers.get('location'), second.headers.getSetCookie()]).toEqual(['/sign-in?error=expired', []]);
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

test('signing out leads to a page even the second time, and neither another site nor a plain link can do it', async () => {
  const headers = { cookie: await cookie(), origin: server.url };
  const signOut = async (init) => {
    const { headers: answer } = await server.request('/sign-out', { token: null, method: 'POST', headers, ...init });
    return [answer.get('location'), await statusOf('/api/v1/sessions', { token: null, headers })];
  };
  expect(await signOut({ headers: { ...headers, origin: 'http://127.0.0.1:1' } })).toEqual(['/account', 200]);
  expect(await signOut({ method: 'GET' })).toEqual(['/account', 200]);
  expect([await signOut(), await signOut()]).toEqual([
    ['/sign-in', 401],
    ['/sign-in', 401],
  ]);
});
