import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { HOUR } from '../../support/feed';
import { call, init, inSession, prompt, reply, result, toolResult } from '../../support/messages';
import { join } from '../../support/people';
import { startServerOnAnyDatabase } from '../../support/processes';
import { startEndpoint } from '../../support/receiver';

const SECRET = 'canary';

// The purge has sessions of its own, so that the other tests find theirs whole.
const KEPT = { secret: SECRET, project: 'api', ids: ['s1', 's2'] };
const PURGED = { secret: 'parrot', project: 'web', ids: ['p1', 'p2'] };

function failedRun(id, secret) {
  const failing = [1, 2, 3, 4, 5].flatMap((n) => [
    call(`${id}-${n}`, 'Bash', { command: `${secret} --test` }),
    toolResult(`${id}-${n}`, `${secret} failed`, { isError: true }),
  ]);
  return [
    init({ cwd: `/srv/${secret}` }),
    prompt(`Fix the ${secret}`),
    ...failing,
    reply({ content: `The ${secret} is broken` }),
    result({
      is_error: true,
      result: `API Error: ${secret}`,
      permission_denials: [{ tool_name: 'Bash', tool_use_id: `${id}-1`, tool_input: { command: secret } }],
    }),
  ];
}

let server;

/** Sends a failed session and an open one, each with the secret in all of its content. Returns the failed one's messages. */
async function send({ secret, project, ids: [failedId, openId] }) {
  const failed = inSession(failedId, failedRun(failedId, secret));
  const open = [init(), prompt(secret), call(openId, 'Bash', { command: secret, timeout: HOUR })];
  server.host()('pipe', '--project', project).write(inSession(openId, open));
  await server.host()('pipe', '--project', project).finish(failed);
  const hasCall = async () => (await server.api(`/sessions/${openId}`)).activity?.includes(secret);
  const hasAlert = async () => (await server.api(`/alerts?project=${project}&kind=failed`)).items.length > 0;
  await vi.waitUntil(async () => (await hasCall()) && (await hasAlert()), 30_000);
  return failed;
}

let purgedMessages;
beforeAll(async () => {
  server = await startServerOnAnyDatabase({
    env: { RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1', RUNVIGIL_LOG_LEVEL: 'debug' },
  });
  await server.api('/channels', {
    method: 'POST',
    json: { name: 'Hook', type: 'webhook', url: `${(await startEndpoint()).url}/${SECRET}` },
  });
  [, purgedMessages] = await Promise.all([send(KEPT), send(PURGED)]);
});

// Whatever a test asks for, the log of requests must hold no content.
afterEach(() => {
  expect(server.process.stderr()).toContain('Answered');
  for (const { secret } of [KEPT, PURGED]) expect(server.process.stderr()).not.toContain(secret);
});

/** Every route, export and page that could show these sessions. */
async function routesOf({ project, ids }) {
  const alerts = (await server.api(`/alerts?project=${project}`)).items;
  const subjects = [...ids, project, ...alerts.map(({ id }) => id)];
  const { paths } = await (await server.request('/api/openapi.json')).json();
  const readable = Object.keys(paths).filter(
    (route) => paths[route].get?.['x-right'] && !paths[route].get.responses[200].content['text/event-stream'],
  );
  const pages = ['/', '/sessions', '/sessions/{id}', '/alerts/{id}'];
  const routes = new Set([...readable, ...pages].flatMap((route) => subjects.map((id) => route.replace('{id}', id))));
  return [...routes].flatMap((route) => [route, `${route}?format=csv`, `${route}?format=jsonl`]);
}

async function routesThatShow(sessions, { request }) {
  const showing = [];
  for (const route of await routesOf(sessions))
    if ((await (await request(route)).text()).includes(sessions.secret)) showing.push(route);
  return showing;
}

const found = async ({ secret }, { api }) => (await api(`/sessions?q=${secret}`)).items.map(({ id }) => id).sort();

test('no route, export or page shows a viewer any content, and no search finds by it', async () => {
  const [viewer, member] = [await join(server, 'viewer'), await join(server, 'member')];
  expect(await routesThatShow(KEPT, member)).toEqual(
    expect.arrayContaining([
      '/api/v1/overview',
      '/api/v1/alerts',
      '/api/v1/sessions?format=csv',
      '/api/v1/sessions/s2',
    ]),
  );
  expect(await routesThatShow(KEPT, viewer)).toEqual([]);
  expect([await found(KEPT, member), await found(KEPT, viewer)]).toEqual([KEPT.ids, []]);
  expect(await viewer.api('/sessions/s1')).toMatchObject({
    status: 'failed',
    reason: expect.any(String),
    costUsd: (await member.api('/sessions/s1')).costUsd,
  });
});

test('the overview’s stream quotes content to a member and not to a viewer, and ends when the member becomes one', async () => {
  const [viewer, member] = [await join(server, 'viewer'), await join(server, 'member')];
  async function open({ request }) {
    const reader = (await request('/api/v1/overview/live')).body.pipeThrough(new TextDecoderStream()).getReader();
    let text = '';
    while (!text.includes('hasSessions')) text += (await reader.read()).value;
    return { reader, text };
  }
  const [viewers, members] = await Promise.all([open(viewer), open(member)]);
  expect([viewers.text.includes(SECRET), members.text.includes(SECRET)]).toEqual([false, true]);
  await server.request(`/api/v1/users/${member.id}`, { method: 'PATCH', json: { role: 'viewer' } });
  while (!(await members.reader.read()).done);
  await viewers.reader.cancel();
});

test('the metrics show the fleet and the server', async () => {
  const text = await (await server.request('/metrics')).text();
  for (const line of [
    'runvigil_sessions{status="failed"} 2',
    'runvigil_sessions{status="stuck"} 0',
    'runvigil_alerts_firing{kind="failed"} 2',
    'process_resident_memory_bytes',
  ])
    expect(text).toContain(line);
  expect(text).toMatch(/runvigil_cost_usd\{project="api"\} 0\.0.*/);
  expect(text).toMatch(/runvigil_http_request_duration_seconds_count\{area="ingest",status="200"\} [1-9]/);
});

test('after a purge no route shows an admin the content either, nor after it is sent again, and the cost stays', async () => {
  const before = await server.api('/sessions/p1');
  expect(await found(PURGED, server)).toEqual(PURGED.ids);
  for (const id of PURGED.ids) await server.request(`/api/v1/sessions/${id}/content`, { method: 'DELETE' });
  await server.host()('pipe', '--project', PURGED.project).finish(purgedMessages);
  expect([await routesThatShow(PURGED, server), await found(PURGED, server)]).toEqual([[], []]);
  expect(await server.api('/sessions/p1')).toMatchObject({
    status: 'failed',
    title: null,
    purgedAt: expect.any(String),
    costUsd: before.costUsd,
    tokens: before.tokens,
  });
});
