import { beforeAll, expect, test } from 'vitest';
import { init, reply } from '../../support/messages';
import { runvigil, startServerOnAnyDatabase } from '../../support/processes';

const HOSTILE = '=HYPERLINK("x"),\u001b[2J;é';

let server;
beforeAll(async () => {
  server = await startServerOnAnyDatabase();
  const messages = (session_id, used) => [
    init({ session_id }),
    reply({ session_id, used, timestamp: '2026-03-01T20:00:00Z' }),
  ];
  await server
    .host()('pipe', '--project', HOSTILE)
    .finish(messages('a', { input: 0, output: 0, write: 1e6 }));
  await server
    .host()('pipe', '--project', 'tiny')
    .finish(messages('b', { input: 0, output: 0, read: 1 }));
});

const report = (...args) => runvigil(['report', '--from', '2026-03-01', ...args], { HOME: server.home }).exited;

test('report prints the table on the server’s machine, with its marks and no escapes', async () => {
  const { stdout, code } = await report('--group-by', 'day', '--then-by', 'project', '--time-zone', 'Asia/Tokyo');
  expect([code, stdout.includes('\u001b')]).toEqual([0, false]);
  expect(stdout).toMatch(/^2026-03-02 +=HYPERLINK.* 1M +0% +~\$5\.00 +~\$5\.00$/m);
  expect(stdout).toMatch(/^Total .*~\$5\.00\n\n~ Estimated/m);
});

test('in CSV a name is never a formula, and a number is always a plain number', async () => {
  const [header, hostile, tiny] = (await report('--format', 'csv')).stdout.split('\r\n');
  expect(header).toMatch(/^\ufeff"project","cost_usd"/);
  expect(hostile).toMatch(/^"'=HYPERLINK\(""x""\),.*;é",5,5,true,.*,-1,/);
  expect(tiny).toMatch(/^"tiny",0\.0000002,/);
});

test('JSON has the same rows, with the text as it is', async () => {
  expect(JSON.parse((await report('--format', 'json')).stdout)).toMatchObject([
    { project: HOSTILE, cost_usd: 5 },
    { project: 'tiny' },
  ]);
});

test('the session list exports with its filters', async () => {
  const response = await server.request('/api/v1/sessions?project=tiny&format=json');
  expect([response.headers.get('content-disposition'), await response.json()]).toMatchObject([
    expect.stringContaining('runvigil-sessions.json'),
    [{ session: 'b' }],
  ]);
});

test.each([
  ['costs/review?project=tiny', { cause: 'carried', cost_usd: 0, of_usd: 2e-7 }],
  ['costs/review?project=tiny&table=kinds', { kind: 'cacheRead', tokens: 1, list_cost_usd: 2e-7 }],
  ['costs/review?project=tiny&table=resumes', { project: 'tiny', fresh_tokens: 1, resumed_tokens: null }],
  ['sessions/b/steps?', { step: 1, context_tokens: 1, compacted: false }],
])('%s exports its table', async (path, line) => {
  const response = await server.request(`/api/v1/${path}&format=json`);
  expect(await response.json()).toContainEqual(expect.objectContaining(line));
});

test('a CSV with no rows still has its headings', async () => {
  expect((await report('--project', 'nobody', '--format', 'csv')).stdout).toMatch(
    /^\ufeff"project",.*"subagent_usd"\r\n$/,
  );
});

test('a budget needs a project', async () => {
  const response = await server.request('/api/v1/projects/nobody/budget', { method: 'PUT', json: { dailyUsd: 1 } });
  expect(response.status).toBe(404);
});

test('a token that cannot read, and a bad flag, are named', async () => {
  expect(await server.host()('report').exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('scope "read"'),
  });
  expect(await report('--group-by', 'mood')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--group-by: must be project'),
  });
});

test('with no server on the machine, report names the variables to set', async () => {
  expect(await runvigil(['report']).exited).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No server has been started here.*RUNVIGIL_URL/),
  });
});
