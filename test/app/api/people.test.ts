import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test, vi } from 'vitest';
import { eventsOf, sourceOf } from '../../support/feed';
import { nextUuid } from '../../support/ids';
import { call, init, inSession, prompt, reply, result, row } from '../../support/messages';
import { hookFor } from '../../support/observers';
import { join, joinProjects } from '../../support/people';
import { startServerOnAnyDatabase } from '../../support/processes';
import { startEndpoint } from '../../support/receiver';
import { hostNamed } from '../../support/timeline';

const SECRET = 'resignation';

let server;
let ada;
let bob;
let admin;
let teamChannel;

const write = (caller, method, route, json) => caller.request(`/api/v1${route}`, { method, json });
const statusOf = async (...request) => (await write(...request)).status;
const enrol = async (user) =>
  (await user.api('/account/enrolments', { method: 'POST', json: { name: 'Laptop' } })).token;

async function ingest(token, host, parts) {
  const body = gzipSync(JSON.stringify({ version: 1, sentAt: Date.now(), host, parts }));
  const init = { method: 'POST', token, body, headers: { 'content-encoding': 'gzip' } };
  return (await server.request('/api/v1/ingest', init)).status;
}

function send(token, host, id, messages, kind = 'file') {
  const source = sourceOf({ kind, history: false, ended: kind !== 'file', currentAt: Date.now(), user: 'dev' });
  const events = eventsOf(inSession(id, messages), { project: 'shop', readAt: Date.now() });
  return ingest(token, host, [{ source, events }]);
}

// At $5 for a million input tokens, this costs $1.
const answer = (content) => reply({ content, model: 'claude-opus-4-5', used: { input: 200_000, output: 0 } });
const inTerminal = (word) =>
  [
    prompt(`Draft my ${word}`),
    answer(`A ${word}`),
    call(nextUuid(), 'Bash', { command: `mail ${word}` }, { used: { input: 0, output: 0 } }),
  ].map((one) => row(one));

/** Starts an interactive session that waits for a permission, and returns the answer that would allow it. */
async function startWaiting(token, host, id, word) {
  await send(token, host, id, inTerminal(word));
  const hook = hookFor('Bash', { command: `mail ${word}` }, id, { isUnattended: false });
  const { source, events } = hook.begin();
  const now = Date.now();
  await ingest(token, host, [
    { source: { ...source, currentAt: now }, events: events.map((one) => ({ ...one, at: now, readAt: now })) },
  ]);
  return { type: 'allow', request: hook.id };
}

beforeAll(async () => {
  server = await startServerOnAnyDatabase({ env: { RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1' } });
  [ada, bob, admin] = [await join(server, 'member'), await join(server, 'member'), await join(server, 'admin')];
  await write(server, 'PATCH', '/rules/waiting', { interactiveAfterSeconds: 0 });
  teamChannel = await startEndpoint();
  await write(server, 'POST', '/channels', {
    name: 'Team',
    type: 'webhook',
    url: teamChannel.url,
    groupWaitSeconds: 0,
  });
  ada.token = await enrol(ada);
  await startWaiting(ada.token, hostNamed('ada-laptop'), 'private', SECRET);
  // A failure's alert quotes its error, and a private session can fail once it is resumed unattended.
  await send(ada.token, hostNamed('ada-laptop'), 'failed', inTerminal(SECRET));
  await send(
    ada.token,
    hostNamed('ada-laptop'),
    'failed',
    [init(), result({ is_error: true, result: `No ${SECRET}` })],
    'child',
  );
  ada.alert = await vi.waitUntil(async () => (await server.api('/alerts?session=failed&kind=failed')).items[0], 30_000);
});

/** Returns the requests whose answers hold the secret, among all reads and the writes that describe a session. */
async function leaksTo(caller) {
  const { paths } = await (await server.request('/api/openapi.json')).json();
  const ids = { sessions: 'private', projects: 'shop', alerts: ada.alert.id };
  const requests = Object.entries(paths)
    .filter(([path, { get }]) => get?.['x-right'] && !/live$|agent$/.test(path))
    .flatMap(([path, { get }]) => {
      const url = path.replace(/\{\w+\}/g, ids[path.split('/')[3]] ?? 'any');
      const takes = (name) => get.parameters.some((one) => one.name === name);
      return [url, takes('q') && `${url}?q=${SECRET}`, takes('format') && `${url}?format=csv`].filter(Boolean);
    })
    .map((url) => [url]);
  requests.push([`/api/v1/alerts/${ada.alert.id}`, { method: 'PATCH', json: { acknowledged: false } }]);
  const leaks = [];
  for (const [url, init] of requests) {
    const response = await caller.request(url, init);
    if ((await response.text()).includes(SECRET) || response.status >= 500) leaks.push(`${response.status} ${url}`);
  }
  return leaks;
}

test('a private session’s text is in no answer to a member, an admin or a token, while its owner gets it', async () => {
  const own = await leaksTo(ada);
  expect(own).toEqual(
    expect.arrayContaining(
      ['overview', 'sessions', `sessions?q=${SECRET}`, 'sessions/private/events', 'costs/sessions', 'alerts'].map(
        (route) => `200 /api/v1/${route}`,
      ),
    ),
  );
  for (const caller of [bob, admin, server, await joinProjects(server, ['shop'])])
    expect(await leaksTo(caller)).toEqual([]);
});

test('the team’s channel is told that a private session failed, without its text', async () => {
  const told = await vi.waitUntil(() => teamChannel.requests.find(({ body }) => body.data.id === ada.alert.id), 30_000);
  expect(told.text).not.toContain(SECRET);
});

test('others see a private session’s status and cost, and cannot find it by its text', async () => {
  expect(await bob.api('/sessions/private')).toMatchObject({
    status: 'waiting',
    costUsd: 1,
    title: null,
    request: null,
    owner: { id: ada.id, key: ada.email },
    sharing: 'private',
  });
  expect((await bob.api(`/sessions?q=${SECRET}`)).items).toEqual([]);
  for (const route of ['events', 'marks', 'live']) expect(await admin.status(`/sessions/private/${route}`)).toBe(403);
});

test('the overview’s stream shows a private title only to its owner, though readers share one read', async () => {
  async function firstOverview({ request }) {
    let text = '';
    for await (const chunk of (await request('/api/v1/overview/live')).body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes('hasSessions')) return text;
    }
  }
  const texts = await Promise.all([ada, bob, server].map(firstOverview));
  expect(texts.map((text) => [text.includes('"id":"private"'), text.includes(SECRET)])).toEqual([
    [true, true],
    [true, false],
    [true, false],
  ]);
});

test('only the owner shares a session, first for reading and then for answering, and can take it back', async () => {
  const allow = await startWaiting(ada.token, hostNamed('ada-laptop'), 'shared', 'talk');
  const share = (user, sharing) => statusOf(user, 'PUT', '/sessions/shared/sharing', { sharing });
  const bobsRights = async () => [
    await bob.status('/sessions/shared/events'),
    await statusOf(bob, 'POST', '/sessions/shared/commands', allow),
  ];
  expect([await share(admin, 'read'), await bobsRights()]).toEqual([404, [403, 403]]);
  expect([await share(ada, 'read'), await bobsRights()]).toEqual([204, [200, 403]]);
  expect([await share(ada, 'control'), await bobsRights()]).toEqual([204, [200, 202]]);

  const stream = await bob.request('/api/v1/sessions/shared/live');
  await share(ada, 'private');
  // This waits for the server to end the stream.
  await stream.text();
  expect([stream.status, await bobsRights()]).toEqual([200, [403, 403]]);
});

test('a person’s spend adds up across hosts, and their unattended runs stay open to the team', async () => {
  const user = await join(server, 'member');
  await send(await enrol(user), hostNamed('laptop'), 'at-home', inTerminal('memo'));
  await send(await enrol(user), hostNamed('desktop'), 'batch', [init(), prompt('Tidy up'), answer('Done')], 'child');
  expect((await user.api('/sessions?person=me')).items.map(({ id }) => id).sort()).toEqual(['at-home', 'batch']);
  expect((await bob.api('/costs?groupBy=person')).groups).toContainEqual(
    expect.objectContaining({ key: user.email, costUsd: 2 }),
  );
  expect((await user.api('/costs?groupBy=host&person=me')).groups).toMatchObject([{ costUsd: 1 }, { costUsd: 1 }]);
  expect(await bob.api('/sessions/batch')).toMatchObject({ title: 'Tidy up', owner: null, person: { id: user.id } });
  expect((await bob.api('/filters')).people).toContain(user.email);
  expect(await statusOf(server, 'GET', '/sessions?person=me')).toBe(400);
});

test('whoever resumes a session pays for their own part, and does not take it from its owner', async () => {
  const [first, second] = [await join(server, 'member'), await join(server, 'member')];
  await send(await enrol(first), hostNamed('first'), 'resumed', inTerminal('plan'));
  await send(await enrol(second), hostNamed('second'), 'resumed', [init(), answer('More'), result()], 'child');
  const spendOf = async (user) => (await user.api('/costs?person=me')).total.costUsd;
  expect([await spendOf(first), await spendOf(second), await second.status('/sessions/resumed/events')]).toEqual([
    1, 1, 403,
  ]);
});

test('an owner cannot allow a command on the machine of someone who resumed their session', async () => {
  await send(ada.token, hostNamed('ada-laptop'), 'handed-over', inTerminal('report'));
  const allow = await startWaiting(
    await enrol(await join(server, 'member')),
    hostNamed('other-laptop'),
    'handed-over',
    'report',
  );
  expect((await ada.api('/sessions/handed-over/commands', { method: 'POST', json: allow })).error.message).toContain(
    'on their own machine',
  );
});

test('a person’s own channel is told that their session waits, and nobody else’s is', async () => {
  const user = await join(server, 'member');
  const [own, others] = [await startEndpoint(), await startEndpoint()];
  const add = (caller, list, { url }) =>
    caller.api(list, { method: 'POST', json: { name: 'Phone', type: 'webhook', url, groupWaitSeconds: 0 } });
  const { id } = await add(user, '/account/channels', own);
  const bobs = await add(bob, '/account/channels', others);
  await startWaiting(await enrol(user), hostNamed('waiting'), 'waits', 'diary');
  await vi.waitUntil(() => own.requests.length > 0, 30_000);
  expect(own.requests.map(({ body }) => [body.data.kind, body.data.sessionIds])).toEqual([['waiting', ['waits']]]);
  expect([own.requests[0].text.includes('diary'), others.requests]).toEqual([false, []]);
  expect(teamChannel.requests.filter(({ body }) => body.data.kind === 'waiting')).toEqual([]);
  expect([
    (await admin.api('/channels')).items.map(({ name }) => name),
    await statusOf(admin, 'DELETE', `/channels/${id}`),
    await statusOf(bob, 'DELETE', `/account/channels/${id}`),
    await statusOf(bob, 'PATCH', `/account/channels/${bobs.id}`, { digest: 'only' }),
  ]).toEqual([['Team'], 404, 404, 400]);
});

test('removing a person revokes their personal tokens, marks the others, and leaves their sessions private', async () => {
  const user = await join(server, 'admin');
  const [personal, host] = [await enrol(user), hostNamed('leaver')];
  const teams = await user.api('/enrolments', { method: 'POST', json: { name: 'Made by the leaver' } });
  await send(personal, host, 'left', inTerminal('farewell'));
  const [{ id, hosts }] = (await user.api('/account/tokens')).items;
  expect([hosts, await statusOf(bob, 'DELETE', `/account/tokens/${id}`)]).toEqual([['leaver'], 404]);

  await write(server, 'DELETE', `/users/${user.id}`);
  expect([await ingest(personal, host, []), await ingest(teams.token, hostNamed('builder'), [])]).toEqual([401, 200]);
  expect((await server.api('/tokens')).items.filter(({ madeByUserId }) => madeByUserId === user.id)).toMatchObject([
    { name: 'Made by the leaver', isMakerRemoved: true, hosts: ['builder'] },
  ]);
  const hostFor = async (caller) => (await caller.api('/hosts')).items.find(({ name }) => name === 'leaver');
  expect(await hostFor(admin)).toMatchObject({ state: 'revoked', token: { id }, person: { key: user.email } });
  expect([(await hostFor(bob)).token, await admin.status('/sessions/left/events')]).toEqual([null, 403]);

  const newcomer = await join(server, 'member', user.email);
  expect([newcomer.id === user.id, await newcomer.status('/sessions/left/events')]).toEqual([false, 403]);
});

test('a removed person’s host becomes the team’s', async () => {
  const [user, host] = [await join(server, 'member'), hostNamed('handed-on')];
  await ingest(server.token, host, []);
  await write(admin, 'PATCH', `/hosts/${host.id}`, { personId: user.id });
  await write(server, 'DELETE', `/users/${user.id}`);
  await send(server.token, host, 'after-leaving', inTerminal('note'));
  expect(await bob.status('/sessions/after-leaving/events')).toBe(200);
});

test('someone who has become a viewer can make their session private again, and revoke their token', async () => {
  const user = await join(server, 'member');
  await send(await enrol(user), hostNamed('demoted'), 'shared-once', inTerminal('note'));
  await write(user, 'PUT', '/sessions/shared-once/sharing', { sharing: 'control' });
  await write(server, 'PATCH', `/users/${user.id}`, { role: 'viewer' });
  const [{ id }] = (await user.api('/account/tokens')).items;
  expect([
    await statusOf(user, 'PUT', '/sessions/shared-once/sharing', { sharing: 'private' }),
    await bob.status('/sessions/shared-once/events'),
    await statusOf(user, 'DELETE', `/account/tokens/${id}`),
    await statusOf(user, 'POST', '/account/enrolments', { name: 'Another' }),
  ]).toEqual([204, 403, 204, 403]);
});

test('enrolling a machine does not move what its open files spent before', async () => {
  const [user, host] = [await join(server, 'member'), hostNamed('enrolled-late')];
  const source = sourceOf({ history: false, ended: false, currentAt: Date.now() });
  const events = eventsOf(inSession('before-enrolling', inTerminal('note')), { project: 'shop', readAt: Date.now() });
  await ingest(server.token, host, [{ source, events }]);
  await ingest(await enrol(user), host, [{ source, events: [] }]);
  const { groups } = await server.api('/costs?groupBy=person&host=enrolled-late');
  expect(groups).toMatchObject([{ key: '(none)', costUsd: 1 }]);
});

test('an admin tells two hosts of one name apart, and gives one to a person with its history', async () => {
  const user = await join(server, 'member');
  const [left, right] = ['left', 'right'].map((id) => ({ ...hostNamed('localhost'), id }));
  await send(server.token, left, 'on-left', inTerminal('note'));
  await send(server.token, right, 'on-right', inTerminal('note'));
  expect((await bob.api('/sessions?hostId=left')).items).toMatchObject([{ id: 'on-left', title: 'Draft my note' }]);

  expect(await statusOf(admin, 'PATCH', '/hosts/left', { personId: 'nobody' })).toBe(400);
  await write(admin, 'PATCH', '/hosts/left', { name: 'desk-4', personId: user.id });
  await send(server.token, left, 'later-on-left', inTerminal('note'));
  const titlesFor = async (caller, host) =>
    (await caller.api(`/sessions?host=${host}`)).items.map(({ title }) => title);
  expect([await titlesFor(bob, 'desk-4'), await titlesFor(user, 'desk-4'), await titlesFor(bob, 'localhost')]).toEqual([
    [null, null],
    ['Draft my note', 'Draft my note'],
    ['Draft my note'],
  ]);
});
