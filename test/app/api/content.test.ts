import { beforeAll, expect, test, vi } from 'vitest';
import { call, init, prompt, reply, result, toolResult } from '../../support/messages';
import { join } from '../../support/people';
import { startServer } from '../../support/processes';
import { startEndpoint } from '../../support/receiver';

const SECRET = 'canary';
const failing = [1, 2, 3, 4, 5].flatMap((n) => [
  call(`t${n}`, 'Bash', { command: `${SECRET} --test` }),
  toolResult(`t${n}`, `${SECRET} failed`, { isError: true }),
]);
const FAILED = [
  init({ cwd: `/srv/${SECRET}` }),
  prompt(`Mend the ${SECRET}`),
  ...failing,
  reply({ content: `The ${SECRET} is broken` }),
  result({
    is_error: true,
    result: `API Error: ${SECRET}`,
    permission_denials: [{ tool_name: 'Bash', tool_use_id: 't1', tool_input: { command: SECRET } }],
  }),
];

let server;
let routes;
beforeAll(async () => {
  server = await startServer({ env: { RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1', RUNVIGIL_LOG_LEVEL: 'debug' } });
  await server.api('/channels', {
    method: 'POST',
    json: { name: 'Hook', type: 'webhook', url: `${(await startEndpoint()).url}/${SECRET}` },
  });
  await server.host()('pipe', '--project', 'api').finish(FAILED);
  const open = [init(), prompt(SECRET), call('t9', 'Bash', { command: SECRET })].map((message) => ({
    ...message,
    session_id: 's2',
  }));
  server.host()('pipe', '--project', 'api').write(open);
  await vi.waitUntil(
    async () => (await server.api('/sessions/s2')).activity && (await server.api('/alerts')).items.length > 0,
    30_000,
  );

  const ids = ['s1', 's2', 'api', ...(await server.api('/alerts')).items.map(({ id }) => id)];
  const { paths } = await (await server.request('/api/openapi.json')).json();
  const readable = Object.entries(paths).filter(
    ([, { get }]) => get?.['x-right'] && !get.responses[200].content['text/event-stream'],
  );
  const pages = ['/', '/sessions', '/sessions/{id}', '/alerts/{id}'];
  routes = [
    ...new Set(
      [...readable.map(([route]) => route), ...pages].flatMap((route) => ids.map((id) => route.replace('{id}', id))),
    ),
  ].flatMap((route) => [route, `${route}?format=csv`, `${route}?format=jsonl`]);
});

async function routesThatTell({ request }) {
  const telling = [];
  for (const route of routes) if ((await (await request(route)).text()).includes(SECRET)) telling.push(route);
  return telling;
}

const found = async ({ api }) => (await api(`/sessions?q=${SECRET}`)).items.map(({ id }) => id).sort();

test('no route, export or page tells a viewer any content, and no search finds by it', async () => {
  const [viewer, member] = [await join(server, 'viewer'), await join(server, 'member')];
  expect(await routesThatTell(member)).toEqual(
    expect.arrayContaining([
      '/api/v1/overview',
      '/api/v1/alerts',
      '/api/v1/sessions?format=csv',
      '/api/v1/sessions/s2',
    ]),
  );
  expect(await routesThatTell(viewer)).toEqual([]);
  expect([await found(member), await found(viewer)]).toEqual([['s1', 's2'], []]);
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
    'runvigil_sessions{status="failed"} 1',
    'runvigil_sessions{status="stuck"} 0',
    'runvigil_alerts_firing{kind="failed"} 1',

    'process_resident_memory_bytes',
  ])
    expect(text).toContain(line);
  expect(text).toMatch(/runvigil_cost_usd\{project="api"\} 0\.0.*/);
  expect(text).toMatch(/runvigil_http_request_duration_seconds_count\{area="ingest",status="200"\} [1-9]/);
});

test('after a purge no route tells an admin the content either, nor after it is sent again, and the cost stays', async () => {
  const before = await server.api('/sessions/s1');
  for (const id of ['s1', 's2']) await server.request(`/api/v1/sessions/${id}/content`, { method: 'DELETE' });
  await server.host()('pipe', '--project', 'api').finish(FAILED);
  expect([await routesThatTell(server), await found(server)]).toEqual([[], []]);
  expect(await server.api('/sessions/s1')).toMatchObject({
    status: 'failed',
    title: null,
    purgedAt: expect.any(String),
    costUsd: before.costUsd,
    tokens: before.tokens,
  });
});

test('the log holds none of it', () => {
  expect(server.process.stderr()).toContain('Answered');
  expect(server.process.stderr()).not.toContain(SECRET);
});
