import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { summaryOf } from '@/agent/run/summary';
import { ROOT } from '../support/paths';
import { executable, start, startServerOnAnyDatabase } from '../support/processes';
import { startEndpoint } from '../support/receiver';
import { ndjson, replay } from '../support/recordings';
import { scratch } from '../support/scope';

let server;
beforeAll(async () => {
  server = await startServerOnAnyDatabase();
});

/** Runs the step as a runner would, with the variables that `action.yml` sets from these inputs. */
async function step(given, stream = []) {
  const folder = scratch();
  const inputs = { url: server.url, token: server.token, ...given };
  const variables = fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8').matchAll(/([A-Z_]+): \$\{\{ inputs\.(\S+)/g);
  fs.writeFileSync(path.join(folder, 'stream'), ndjson(stream));
  executable('claude', `#!/bin/sh\ncat '${folder}/stream'\n`, folder);
  const ended = await start('bash', [path.join(ROOT, 'action/run.sh')], {
    ...Object.fromEntries([...variables].map(([, name, input]) => [name, inputs[input] ?? ''])),
    PATH: `${folder}:${process.env.PATH}`,
    RUNNER_TEMP: folder,
    GITHUB_STEP_SUMMARY: path.join(folder, 'summary.md'),
    GITHUB_ACTIONS: 'true',
    GITHUB_REPOSITORY: 'acme/api',
    GITHUB_RUN_ID: '7',
    GITHUB_REF_NAME: 'fix',
  }).finish();
  return { ...ended, summary: fs.readFileSync(path.join(folder, 'summary.md'), 'utf8').replaceAll('\\', '') };
}

test('a lone claude is recorded with its prompt, and the summary has its status, cost and link', async () => {
  const { stream, id } = replay('2.1.358/delivers');
  const { code, stdout, summary } = await step(
    { run: 'claude -p "Round $((1 + 1)) totals"\n', project: 'my shop' },
    stream,
  );
  expect([code, stdout]).toEqual([0, 'Opened pull request 42.\n']);
  expect(summary).toContain(`/sessions/${id}>) | succeeded | $0.176 |`);
  expect(await server.api(`/sessions/${id}`)).toMatchObject({ project: 'my shop', title: 'Round 2 totals' });
});

test('a script keeps its exit status, and takes the flags', async () => {
  const { stream, id } = replay('2.1.358/tools');
  const { code, summary } = await step({ run: 'claude\nexit 3', flags: '--label a=b\n--label c=*' }, stream);
  expect([code, summary]).toEqual([3, expect.stringContaining(id)]);
  expect((await server.api(`/sessions/${id}`)).labels).toEqual({ a: 'b', c: '*' });
});

test('an execution file alerts, has the branch and the link to its run, and stays out of the log', async () => {
  const { stream, id } = replay('2.1.358/max-turns');
  const file = path.join(scratch(), 'execution.json');
  fs.writeFileSync(file, JSON.stringify(stream, null, 2));
  expect(await step({ 'execution-file': file })).toMatchObject({
    code: 0,
    stdout: '',
    summary: expect.stringContaining('| failed: '),
  });
  expect(await server.api(`/sessions/${id}`)).toMatchObject({
    branch: 'fix',
    ciUrl: expect.stringContaining('https://github.com/acme/api/actions/runs/7'),
  });
  await expect.poll(async () => (await server.api(`/alerts?session=${id}`)).items[0]?.kind).toBe('failed');
});

const answering = async (answer) => ({ url: (await startEndpoint(answer)).url });

test.each([
  ['the server fails', () => answering({ status: 503 })],
  ['a proxy answers with a page', () => answering({ body: '<html>Sign in</html>' })],
  ['the answer is empty', () => answering({})],
  ['the token is refused', () => ({ token: 'wrong' })],
  ['the token is empty', () => ({ token: '' })],
  ['a flag is unknown', () => ({ flags: '--no-such-flag' })],
])('if %s, the command runs once, with its own exit status', async (_, inputsOf) => {
  const { code, stdout, summary } = await step({ ...(await inputsOf()), run: 'echo ran; exit 4' });
  expect(code).toBe(4);
  expect(stdout).toMatch(/^::warning title=Runvigil::.*\nran\n$/);
  expect(summary).toContain('did not record');
});

test('a missing execution file does not fail the step', async () => {
  expect(await step({ 'execution-file': '' })).toMatchObject({ code: 0, stdout: expect.stringContaining('::warning') });
});

test('a summary adds up its sessions, and keeps their text as text', () => {
  const session = { id: 's', url: 'https://x.example/s', status: 'failed', note: '[a](b) | <b>\n#', costUsd: 1 };
  const lines = summaryOf({ sessions: [session, { ...session, estimated: true }] }).split('\n');
  expect(lines[2]).toBe('| [s](<https://x.example/s>) | failed\\: \\[a\\](b) \\| \\<b\\> \\# | \\$1\\.00 |');
  expect(lines[4]).toBe('| Total |  | \\~\\$2\\.00 |');
});
