import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test, vi } from 'vitest';
import { DAY, eventsOf, sourceOf } from '../../support/feed';
import { init, inSession, result } from '../../support/messages';
import { accept, browserOf, cookiesOf, joinProjects } from '../../support/people';
import { startServerOnAnyDatabase } from '../../support/processes';
import { troubledRun } from '../../support/projects';
import { hostNamed } from '../../support/timeline';

const OTHER = 'takeover';

let server;
let paths;

const write = (method, route, json, caller = server) => caller.request(`/api/v1${route}`, { method, json });
const statusOf = async (...request) => (await write(...request)).status;

/** Sends a finished execution of a job, on a host of the project's own. */
async function send(project, id = `${project}-1`, messages = troubledRun(project)) {
  const now = Date.now();
  const execution = { id: `${id}-execution`, job: `${project}-job`, project, startedAt: now, exitCode: 1 };
  const tags = { user: `${project}-user`, labels: { team: project } };
  const source = sourceOf({ kind: 'child', history: false, currentAt: now, execution, ...tags });
  const parts = [{ source, events: eventsOf(inSession(id, messages), { project, readAt: now }) }];
  const body = gzipSync(JSON.stringify({ version: 1, sentAt: now, host: hostNamed(`${project}-host`), parts }));
  await server.api('/ingest', { method: 'POST', body, headers: { 'content-encoding': 'gzip' } });
}

const alertOf = async (project, kind) => (await server.api(`/alerts?project=${project}&kind=${kind}`)).items[0];

async function tokenFor(projects) {
  const { token } = await server.api('/tokens', { method: 'POST', json: { name: 'some', scope: 'read', projects } });
  return {
    request: (route, init) => server.request(route, { ...init, token }),
    api: (route) => server.api(route, { token }),
  };
}

beforeAll(async () => {
  server = await startServerOnAnyDatabase();
  ({ paths } = await (await server.request('/api/openapi.json')).json());
  for (const project of ['shop', 'docs', OTHER]) {
    await send(project);
    await write('PUT', `/projects/${project}/budget`, { monthlyUsd: 0.5 });
    await write('POST', '/silences', { project, kind: 'stuck', seconds: 3600, comment: project });
  }
  await vi.waitUntil(async () => (await alertOf(OTHER, 'budget')) && (await alertOf(OTHER, 'failed')), 30_000);
});

/** The ids that a route's path could take, by the first part of the path. */
async function idsOf(project) {
  const silences = (await server.api('/silences')).items;
  return {
    sessions: `${project}-1`,
    executions: `${project}-1-execution`,
    projects: project,
    alerts: (await alertOf(project, 'failed')).id,
    silences: silences.find((silence) => silence.project === project).id,
  };
}

const operations = () =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
const isStream = ({ responses }) => responses[200]?.content?.['text/event-stream'];
const urlOf = (path, ids, project) =>
  path.replace('{name}', `${project}-job`).replace(/\{\w+\}/, ids[path.split('/')[3]] ?? 'any');

/** Every route that reads, about each project, with the filters, groupings and formats that it takes. */
async function everyRead() {
  const queries = {
    project: [OTHER],
    session: [`${OTHER}-1`],
    q: [OTHER, 'canary'],
    format: ['csv', 'json', 'jsonl'],
    groupBy: ['model', 'host', 'user', 'job', 'label:team', 'day', 'hour'],
    retried: ['true'],
  };
  const urls = new Set();
  for (const project of ['shop', OTHER]) {
    const ids = await idsOf(project);
    for (const { path, parameters } of operations().filter(
      (one) => one.method === 'GET' && one['x-right'] && !isStream(one),
    )) {
      const url = urlOf(path, ids, project);
      urls.add(url);
      for (const { name } of parameters) for (const value of queries[name] ?? []) urls.add(`${url}?${name}=${value}`);
    }
  }
  return [...urls];
}

async function readAll(urls, { request }) {
  const answers = [];
  for (const url of urls) {
    const response = await request(url);
    answers.push({ url, status: response.status, text: await response.text() });
  }
  return answers;
}

// The digest repeats the project that it was asked about.
const naming = (word, answers) =>
  answers
    .filter(({ url, text }) => text.includes(word) && !url.includes(`digest?project=${word}`))
    .map(({ url }) => url);

test.each([
  ['token', () => tokenFor(['shop'])],
  ['member', () => joinProjects(server, ['shop'])],
])('no route names another project to a limited %s, and each still shows their own', async (_who, signIn) => {
  const urls = await everyRead();
  const all = await readAll(urls, await tokenFor(null));
  const limited = await readAll(urls, await signIn());
  expect(naming(OTHER, all).length).toBeGreaterThan(40);
  expect([naming(OTHER, limited), [...all, ...limited].filter(({ status }) => status >= 500)]).toEqual([[], []]);
  const ownOf = (answers) =>
    naming('shop', answers).filter((url) => !url.includes(OTHER) && !/metrics|account/.test(url));
  expect(ownOf(limited)).toEqual(expect.arrayContaining(ownOf(all).filter((url) => !url.includes('/alerts/'))));
});

test('totals count only the caller’s projects', async () => {
  const { api, request } = await tokenFor(['shop']);
  const { costUsd } = await server.api('/sessions/shop-1');
  const firing = (await server.api('/alerts?project=shop&state=firing')).items.length;
  expect(costUsd).toBeGreaterThan(0);
  for (const route of ['/costs', '/costs?groupBy=day', '/costs?groupBy=host', '/costs/sessions'])
    expect((await api(route)).total.costUsd).toBe(costUsd);
  expect([
    await api('/overview'),
    await api('/alerts/count'),
    await api('/fleet-health'),
    await api('/costs/runs'),
  ]).toMatchObject([
    { attention: { total: 1 } },
    { firing },
    { versions: [{ sessions: 1 }], retries: { counts: [{ retries: 1 }] } },
    { ended: 1 },
  ]);
  expect((await request('/metrics')).status).toBe(403);
});

test('whatever belongs to another project is not found, on every route that takes its id', async () => {
  const member = await joinProjects(server, ['shop']);
  const ids = await idsOf(OTHER);
  const bodies = { sessions: { type: 'stop' }, executions: { type: 'stop' }, alerts: { acknowledged: true } };
  const answers = [];
  for (const { path, method, 'x-right': right } of operations()) {
    const kind = path.split('/')[3];
    if (!path.includes('{') || !ids[kind] || right === 'manage') continue;
    const { status } = await member.request(urlOf(path, ids, OTHER), {
      method,
      json: method === 'GET' ? undefined : bodies[kind],
    });
    answers.push({ route: `${method} ${path}`, status });
  }
  expect(answers.length).toBeGreaterThan(12);
  // A route that needs a body of another shape refuses the request before it looks for anything.
  expect(answers.filter(({ route, status }) => status !== 404 && (status !== 400 || route.startsWith('GET')))).toEqual(
    [],
  );
  expect(await statusOf('POST', '/sessions/shop-1/commands', { type: 'stop' }, member)).toBe(409);
  expect(await statusOf('POST', `/sessions/${ids.sessions}/commands`, { type: 'stop' }, member)).toBe(404);
});

test('a member of one project and viewer of another reads content and acts only in the first', async () => {
  const user = await joinProjects(server, ['shop', { project: 'docs', role: 'viewer' }]);
  const [shop, docs] = [await idsOf('shop'), await idsOf('docs')];
  expect(await user.api('/sessions?q=canary')).toMatchObject({ items: [{ id: 'shop-1' }] });
  expect(await user.api('/sessions/docs-1')).toMatchObject({ status: 'failed', title: null });
  const attempts = (project, ids) => [
    ['GET', `/sessions/${ids.sessions}/events`, undefined],
    ['PATCH', `/alerts/${ids.alerts}`, { acknowledged: false }],
    ['POST', '/silences', { project, kind: 'waiting', seconds: 1 }],
    ['POST', `/executions/${ids.executions}/commands`, { type: 'stop' }],
    ['POST', '/removed-servers', { project, server: 'none', hosts: ['none'] }],
  ];
  const statuses = (requests) => Promise.all(requests.map((request) => statusOf(...request, user)));
  expect(await statuses(attempts('shop', shop))).toEqual([200, 200, 201, 409, 404]);
  expect(await statuses(attempts('docs', docs))).toEqual([403, 403, 403, 403, 403]);
});

test('an alert about several projects shows only the caller’s part, and a limited member cannot quiet the others', async () => {
  const member = await joinProjects(server, ['shop']);
  const { id, projects } = await alertOf('shop', 'quota');
  expect(projects).toContain(OTHER);
  expect(await member.api(`/alerts/${id}`)).toMatchObject({ projects: ['shop'], sessionCount: 1, members: [{}] });
  expect(await statusOf('PATCH', `/alerts/${id}`, { acknowledged: true }, member)).toBe(403);
  expect(await statusOf('POST', '/silences', { kind: 'quota', seconds: 60 }, member)).toBe(403);
});

async function openStream({ request }, route) {
  const reader = (await request(`/api/v1${route}`)).body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  return {
    cancel: () => reader.cancel(),
    /** Reads until the word comes, or without one to the end. */
    async until(word) {
      while (!(word && text.includes(word))) {
        const { value, done } = await reader.read();
        if (done) break;
        text += value;
      }
      return text;
    },
  };
}

test.each(['/live', '/overview/live', '/sessions/OWN/live'])(
  'the stream %s names only the caller’s sessions',
  async (route) => {
    const own = `own${route.length}`;
    await send(own, own, [init(), result()]);
    const everything = await openStream(server, '/overview/live');
    const stream = await openStream(await tokenFor([own]), route.replace('OWN', own));
    await send('hidden', `hidden${route.length}`, [init(), result()]);
    await send(own, `${own}-next`, [init(), result()]);
    const text = await stream.until(`${own}-next`);
    expect([text.includes(`${own}-next`), /hidden|takeover/.test(text)]).toEqual([true, false]);
    await Promise.all([stream.cancel(), everything.cancel()]);
  },
);

test('a change of projects takes effect at once, and a change of role or password keeps the limit', async () => {
  const user = await joinProjects(server, ['shop']);
  const stream = await openStream(user, '/live');
  await write('PATCH', `/users/${user.id}`, { projects: ['docs'] });
  await stream.until();
  expect([await user.status('/sessions/shop-1'), await user.status('/sessions/docs-1/events')]).toEqual([404, 200]);

  await write('PATCH', `/users/${user.id}`, { role: 'viewer' });
  const { url } = await server.api('/invitations', {
    method: 'POST',
    json: { email: user.email, role: 'viewer', reset: true },
  });
  const again = browserOf(server, cookiesOf(await accept(server, url)));
  expect(await again.api('/account')).toMatchObject({
    role: 'viewer',
    projects: [{ project: 'docs', role: 'viewer' }],
  });

  await write('PATCH', `/users/${user.id}`, { projects: null });
  expect([await again.status('/sessions/shop-1'), await again.status('/sessions/shop-1/events')]).toEqual([200, 403]);
});

test('rights and former names follow a project through a rename, a merge and a split', async () => {
  const [small, large] = [await tokenFor(['first']), await tokenFor(['large'])];
  for (const project of ['first', 'large'])
    await send(
      project,
      project,
      troubledRun(project).filter(({ type }) => type !== 'rate_limit_event'),
    );
  const seen = async ({ api }, query = '') => (await api(`/sessions${query}`)).items.map(({ id }) => id).sort();

  await write('PATCH', '/projects/first', { name: 'small' });
  expect([await seen(small), await seen(small, '?project=first')]).toEqual([['first'], ['first']]);
  for (const route of ['/costs?', '/fleet-health?', '/jobs?', '/waits?', '/costs/sessions?']) {
    const query = `${route}from=${new Date(Date.now() - DAY).toISOString()}&project=`;
    expect(await small.api(`${query}first`)).toEqual(await small.api(`${query}small`));
  }

  await write('PATCH', '/projects/small', { name: 'large' });
  expect([await seen(small), await seen(large)]).toEqual([
    ['first', 'large'],
    ['first', 'large'],
  ]);
  const stream = await openStream(large, '/live');
  await write('DELETE', '/former-names/small');
  await stream.until();
  expect([await seen(small), await seen(large)]).toEqual([['first'], ['large']]);
});

test.each([
  ['/tokens', { name: 'a', scope: 'ingest', projects: ['shop'] }, 'only a read token'],
  ['/tokens', { name: 'a', scope: 'read', projects: [] }, 'at least one'],
  ['/tokens', { name: 'a', scope: 'read', projects: [{ project: 'shop', role: 'admin' }] }, 'member or viewer'],
  ['/invitations', { email: 'a@example.com', role: 'admin', projects: ['shop'] }, 'an admin cannot be limited'],
])('POST %s with %j is a 400 that says why', async (route, json, cause) => {
  const response = await write('POST', route, json);
  expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(cause)]);
});
