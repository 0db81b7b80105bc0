import { afterEach, beforeAll, expect, test } from 'vitest';
import { accept, browserOf, cookiesOf, enter, invite, join, PASSWORD } from '../../support/people';
import { logOf, runvigil, startServer } from '../../support/processes';

const env = { RUNVIGIL_PROXIES: '1', RUNVIGIL_LOG_LEVEL: 'debug' };
const patch = (json) => ({ method: 'PATCH', json });

let server;
let first;
let printedLink;
beforeAll(async () => {
  server = await startServer({ env });
  printedLink = server.link;
  first = browserOf(server, cookiesOf(await fetch(printedLink, { redirect: 'manual' })));
  await first.api('/account', patch({ email: 'Root@Example.com', password: PASSWORD }));
});

// Whatever a test does, the log must hold no password, link, token or address.
afterEach(() => {
  for (const secret of [PASSWORD, server.token, printedLink.split('/').pop(), '@example.com'])
    expect(server.process.stderr()).not.toContain(secret);
});

test('the only admin cannot be removed or made a member', async () => {
  const { id } = await first.api('/account');
  for (const user of (await first.api('/users?limit=200')).items)
    if (user.role === 'admin' && user.id !== id) await first.request(`/api/v1/users/${user.id}`, { method: 'DELETE' });
  expect([
    await first.status(`/users/${id}`, { method: 'DELETE' }),
    await first.status(`/users/${id}`, patch({ role: 'member' })),
  ]).toEqual([409, 409]);
});

test('the first admin signs in with the address and password that they gave', async () => {
  const again = browserOf(server, cookiesOf(await enter(server, 'root@example.com')));
  expect(await again.api('/account')).toMatchObject({ email: 'root@example.com', role: 'admin', hasPassword: true });
});

test('an invitation works once, refuses a short password, and not at all once withdrawn', async () => {
  const { url } = await invite(server, 'once@example.com', 'member');
  const withdrawn = await invite(server, 'never@example.com', 'member');
  await first.request(`/api/v1/invitations/${withdrawn.id}`, { method: 'DELETE' });
  const answers = [
    await accept(server, url, 'short'),
    await accept(server, url),
    await accept(server, url),
    await accept(server, withdrawn.url),
  ];
  expect(answers.map(({ status }) => status)).toEqual([400, 204, 404, 404]);
});

test('inviting a user again is refused, and the invitations of a removed admin end with them', async () => {
  const admin = await join(server, 'admin');
  expect((await invite(server, admin.email, 'viewer')).error.code).toBe('already_user');
  const { url } = await invite(admin, 'second-self@example.com', 'admin');
  await first.request(`/api/v1/users/${admin.id}`, { method: 'DELETE' });
  expect((await accept(server, url)).status).toBe(404);
});

test('a change of password ends the reset link that whoever had the old one may have made', async () => {
  const admin = await join(server, 'admin');
  const { url } = await admin.api('/invitations', {
    method: 'POST',
    json: { email: admin.email, role: 'admin', reset: true },
  });
  await admin.api('/account', patch({ currentPassword: PASSWORD, password: 'another long password' }));
  expect((await accept(server, url)).status).toBe(404);
});

test('a change of password keeps the invitations that the admin made for others, and a reset ends them', async () => {
  const admin = await join(server, 'admin');
  const [kept, ended] = [
    await invite(admin, 'kept@example.com', 'member'),
    await invite(admin, 'ended@example.com', 'member'),
  ];
  const change = patch({ currentPassword: PASSWORD, password: 'another long password' });
  expect([(await admin.api('/account', change)).openInvitations, (await accept(server, kept.url)).status]).toEqual([
    2, 204,
  ]);

  const { url } = await server.api('/invitations', {
    method: 'POST',
    json: { email: admin.email, role: 'admin', reset: true },
  });
  expect(await (await fetch(url)).text()).toContain('1 open invitation');
  await accept(server, url);
  expect((await accept(server, ended.url)).status).toBe(404);
});

test('a printed link stops working when an admin gets a password', async () => {
  const { url } = await server.api('/sign-in-links', { method: 'POST' });
  await join(server, 'admin');
  expect(cookiesOf(await fetch(url, { redirect: 'manual' }))).toBe('');
});

test('a new password needs the old one, and signs other browsers out', async () => {
  const user = await join(server, 'member');
  const other = browserOf(server, cookiesOf(await enter(server, user.email)));
  const change = (currentPassword) =>
    user.status('/account', patch({ currentPassword, password: 'another long password' }));
  expect([await change('wrong'), await change(PASSWORD)]).toEqual([400, 200]);
  expect([
    await user.status('/account'),
    await other.status('/account'),
    (await enter(server, user.email)).status,
  ]).toEqual([200, 401, 401]);
});

test('ten wrong passwords hold that client up, whatever address it claims, and nobody else', async () => {
  const { email } = await join(server, 'viewer');
  const from = (claimed, client) => ({ 'x-forwarded-for': `${claimed}, ${client}` });
  const guesses = await Promise.all(
    Array.from({ length: 12 }, (_, index) => enter(server, email, 'wrong', from(`192.0.2.${index}`, '198.51.100.1'))),
  );
  expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect(
    Number((await enter(server, email, PASSWORD, from('', '198.51.100.1'))).headers.get('retry-after')),
  ).toBeGreaterThan(600);
  expect((await enter(server, email, PASSWORD, from('', '198.51.100.2'))).status).toBe(204);
});

test('another site cannot sign a browser in', async () => {
  expect((await enter(server, 'root@example.com', PASSWORD, { origin: 'https://elsewhere.example' })).status).toBe(403);
});

test('removing a user ends their streams and their password; losing a role ends the streams that needed it', async () => {
  const [removed, demoted] = [await join(server, 'member'), await join(server, 'member')];
  const streams = [await removed.request('/api/v1/live'), await demoted.request('/api/v1/sessions/any/live')];
  await first.request(`/api/v1/users/${removed.id}`, { method: 'DELETE' });
  await first.request(`/api/v1/users/${demoted.id}`, patch({ role: 'viewer' }));
  for (const stream of streams) expect(await stream.text()).toMatch(/^event: ping/);
  expect([
    await removed.status('/sessions'),
    (await enter(server, removed.email)).status,
    await demoted.status('/sessions'),
  ]).toEqual([401, 401, 200]);
});

test('runvigil user lists the users, and lets an admin who lost their password back in', async () => {
  const user = async (...args) => (await runvigil(['user', ...args], { HOME: server.home }).exited).stdout;
  const { email } = await join(server, 'admin');
  expect(await user()).toMatch(/root@example\.com +Admin +admin/);
  await Promise.all(Array.from({ length: 10 }, () => enter(server, email, 'forgotten')));
  await accept(server, /http\S+/.exec(await user('recover', email))[0], 'the recovered password');
  expect([(await enter(server, email)).status, (await enter(server, email, 'the recovered password')).status]).toEqual([
    401, 204,
  ]);
});

test('the audit log says who changed what, leaves out what was refused, and holds no secret', async () => {
  await join(server, 'viewer');
  const channel = await first.api('/channels', {
    method: 'POST',
    json: { name: 'Refused', type: 'webhook', url: 'not an address' },
  });
  expect(channel.error).toBeDefined();
  const { id } = await first.api('/tokens', { method: 'POST', json: { name: 'Grafana', scope: 'read' } });
  await first.request(`/api/v1/tokens/${id}`, { method: 'DELETE' });
  await first.api('/rules/stuck?project=api', patch({ modelSilenceSeconds: 90 }));
  const { items } = await first.api('/audit?limit=200');
  const by = { actor: 'root@example.com', confirmed: true };
  expect(items.slice(0, 4)).toMatchObject([
    { ...by, action: 'rule.change', subject: 'stuck', details: { project: 'api', modelSilenceSeconds: 90 } },
    { ...by, action: 'token.revoke', subject: 'Grafana' },
    { ...by, action: 'token.create', details: { name: 'Grafana', scope: 'read' } },
    { action: 'user.join' },
  ]);
  expect(JSON.stringify(items)).not.toMatch(/long.*password/);
});

test('a wrong password is logged as JSON, with its client', async () => {
  await enter(server, 'root@example.com', 'wrong', { 'x-forwarded-for': '198.51.100.3' });
  await expect
    .poll(() => logOf(server))
    .toContainEqual(expect.objectContaining({ level: 'warn', msg: 'Wrong password', client: '198.51.100.3' }));
});

test('once an admin has a password, a restart prints no link and keeps people signed in', async () => {
  await server.process.kill();
  server = await startServer({ env, dataDir: server.dataDir, home: server.home });
  first = browserOf(server, first.headers.cookie);
  expect([server.link, await first.status('/account')]).toEqual([undefined, 200]);
});
