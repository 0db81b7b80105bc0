import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { newPostgresUrl } from '../support/databases';
import { executable, hostWith, runvigil, startServer } from '../support/processes';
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

test('SIGTERM stops the server cleanly, with a live stream open', async () => {
  const server = await startServer();
  const stream = await server.request('/api/v1/live');
  server.process.child.kill('SIGTERM');
  expect(await server.process.exited).toMatchObject({ code: 0, stderr: '' });
  expect(await stream.text()).toMatch(/^event: ping/);
});

describe.skipIf(!found.postgresUrl)('on Postgres', () => {
  test('two servers start at once on an empty database, and an event sent to one is live on the other', async () => {
    const env = { DATABASE_URL: await newPostgresUrl() };
    const [one, other] = await Promise.all([startServer({ env }), startServer({ env })]);
    const live = (await other.request('/api/v1/live')).body.pipeThrough(new TextDecoderStream()).getReader();
    const { stream, id } = replay('2.1.358/tools');
    await one.host()('pipe').finish(stream);
    for (let received = ''; !received.includes(id); ) received += (await live.read()).value;
    expect((await other.api(`/sessions/${id}`)).status).toBe('succeeded');
  });

  test('a database that is not UTF-8 is one clear line', async () => {
    const DATABASE_URL = await newPostgresUrl(`template template0 encoding 'SQL_ASCII'`);
    expect(await runvigil(['serve', '--port', '0'], { DATABASE_URL }).exited).toMatchObject(oneLine('must be UTF8'));
  });
});
