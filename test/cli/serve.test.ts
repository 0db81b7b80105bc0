import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { newPostgresUrl } from '../support/databases';
import { executable, hostWith, logOf, runvigil, startServer } from '../support/processes';
import { listening } from '../support/receiver';
import { replay } from '../support/recordings';
import { found } from '../support/scope';

const oneLine = (pattern) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^runvigil: .*${pattern}.*\\n$`)),
});

test('a port in use is one clear line', async () => {
  const port = await listening(http.createServer());
  expect(await runvigil(['serve', '--port', String(port)]).exited).toMatchObject(
    oneLine(`Port ${port} .* already in use`),
  );
});

test.each([
  [{ RUNVIGIL_PUBLIC_URL: 'runvigil.example' }, 'RUNVIGIL_PUBLIC_URL must be an address'],
  [
    { RUNVIGIL_ADMIN_TOKEN: 'short', RUNVIGIL_PROXIES: 'yes' },
    'RUNVIGIL_ADMIN_TOKEN must have.*RUNVIGIL_PROXIES must be',
  ],
  [
    { RUNVIGIL_OIDC_ISSUER: 'https://id.example', RUNVIGIL_OIDC_DOMAIN: 'a.example' },
    'RUNVIGIL_OIDC_DOMAINS is needed.*RUNVIGIL_OIDC_DOMAIN is not a variable',
  ],
])('the variables %j are refused at the start, in one clear line', async (env, pattern) => {
  expect(await runvigil(['serve', '--port', '0'], env).exited).toMatchObject(oneLine(pattern));
});

test('an unreachable database is one clear line, without its password', async () => {
  const port = await listening(http.createServer());
  const result = await runvigil(['serve', '--port', '0'], {
    DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${port}/runvigil`,
  }).exited;
  expect(result).toMatchObject(oneLine(`DATABASE_URL.*127.0.0.1:${port}`));
  expect(result.stderr).not.toContain('hunter2');
});

test('a data folder that cannot be made is one clear line', async () => {
  expect(await runvigil(['serve', '--port', '0', '--data-dir', executable('file', '')]).exited).toMatchObject(
    oneLine('Cannot open the database'),
  );
});

test('the data folder is locked while a server runs; kill -9 frees it and loses nothing that was acknowledged', async () => {
  const first = await startServer();
  const { dataDir, home } = first;
  expect(await runvigil(['serve', '--port', '0', '--data-dir', dataDir]).exited).toMatchObject(oneLine('is locked'));

  // On the server's own machine the agent needs no configuration.
  const { stream, id, billed } = replay('2.1.358/tools');
  expect((await hostWith({ HOME: home })('pipe').finish(stream)).stderr).toBe('');
  expect(fs.statSync(path.join(home, '.runvigil/local-server.json')).mode & 0o777).toBe(0o600);
  await first.process.kill();

  const second = await startServer({ dataDir, home });
  expect((await second.api(`/sessions/${id}`)).costUsd).toBe(billed.costUsd);
  expect((await second.api('/tokens')).items.filter(({ name }) => name !== 'test')).toHaveLength(1);
});

test('a second server leaves this machine’s commands with the first while it runs, and they say which they use', async () => {
  const first = await startServer();
  const { home } = first;
  const second = await startServer({ home });
  expect(second.process.stdout()).toContain(`still go to the server at ${first.url}`);
  const [byDefault, toSecond] = [hostWith({ HOME: home }), hostWith({ HOME: home, RUNVIGIL_URL: second.url })];
  const choice = `runvigil: Using the server at ${first.url}, and not ${second.url}.\n`;
  const [one, two] = [replay('2.1.358/tools'), replay('2.1.358/tools')];
  expect((await byDefault('pipe').finish(one.stream)).stderr).toBe(choice);
  expect((await toSecond('pipe').finish(two.stream)).stderr).toBe('');
  const idsOn = async ({ api }) => (await api('/sessions')).items.map(({ id }) => id);
  expect([await idsOn(first), await idsOn(second)]).toEqual([[one.id], [two.id]]);

  expect(await byDefault('link').exited).toMatchObject({ stdout: expect.stringContaining(first.url), stderr: choice });
  expect((await toSecond('link').exited).stdout).toContain(second.url);
  expect((await byDefault('backup', 'first').exited).stdout).toContain(first.url);
  expect((await byDefault('backup', 'second', '--data-dir', second.dataDir).exited).stdout).toContain(second.url);

  await second.process.kill();
  expect(await byDefault('report').exited).toMatchObject({ code: 0, stderr: '' });
  await first.process.kill();
});

test('SIGTERM stops the server cleanly, with a live stream open', async () => {
  const server = await startServer();
  const stream = await server.request('/api/v1/live');
  server.process.child.kill('SIGTERM');
  expect((await server.process.exited).code).toBe(0);
  expect(logOf(server).map(({ msg }) => msg)).toEqual(['Started', 'Stopped']);
  expect(await stream.text()).toMatch(/^event: ping/);
});

describe.skipIf(!found.postgresUrl)('on Postgres', () => {
  test('a database that is not UTF-8 is one clear line', async () => {
    const DATABASE_URL = await newPostgresUrl(`template template0 encoding 'SQL_ASCII'`);
    expect(await runvigil(['serve', '--port', '0'], { DATABASE_URL }).exited).toMatchObject(oneLine('must be UTF8'));
  });
});
