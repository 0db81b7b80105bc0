import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { newPostgresUrl } from '../support/databases';
import { enter, join } from '../support/people';
import { runvigil, startServer } from '../support/processes';
import { replay } from '../support/recordings';
import { found, scratch } from '../support/scope';

const run = (args, env) => runvigil(args, env).exited;

test('a backup of no database, and a restore of no backup, say so and make nothing', async () => {
  const HOME = scratch();
  fs.writeFileSync(path.join(HOME, 'notes'), 'Not a backup');
  expect(await run(['backup', 'file'], { HOME })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no database'),
  });
  expect(await run(['restore', 'notes'], { HOME })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not a Runvigil backup'),
  });
  expect((await run(['restore', 'missing'], { HOME })).stderr).toContain('restore missing: there is no such file');
  expect(fs.readdirSync(HOME)).toEqual(['notes']);
});

test('a restore does not replace Postgres when it is also given a folder', async () => {
  const env = { DATABASE_URL: 'postgres://127.0.0.1:1/never-used' };
  expect(await run(['restore', 'file', '--replace', '--data-dir', scratch()], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Both --data-dir and DATABASE_URL'),
  });
});

test('a backup does not take the place of another file, or of a folder', async () => {
  const HOME = scratch();
  fs.writeFileSync(path.join(HOME, 'notes'), 'Not a backup');
  for (const name of ['notes', '.'])
    expect(await run(['backup', name], { HOME })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${name} exists and is not a Runvigil backup`),
    });
  expect(fs.readFileSync(path.join(HOME, 'notes'), 'utf8')).toBe('Not a backup');
});

describe.skipIf(!found.postgresUrl)('between the two databases', () => {
  test('a running server’s data moves to Postgres and back, with its totals, users and tokens', async () => {
    const embedded = await startServer();
    const { stream, id } = replay('2.1.358/tools');
    await embedded.host()('pipe').finish(stream);
    const { email } = await join(embedded, 'member');
    const totalsOn = async ({ api }) => [await api('/costs?groupBy=model'), await api(`/sessions/${id}/events`)];
    const before = await totalsOn(embedded);
    const [file, DATABASE_URL, dataDir] = [path.join(scratch(), 'backup'), await newPostgresUrl(), scratch()];

    expect((await run(['backup', file], { HOME: embedded.home })).stdout).toContain('Wrote 1 session');
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect((await run(['restore', file], { DATABASE_URL })).stdout).toContain('Restored 1 session');
    const onPostgres = await startServer({ env: { DATABASE_URL } });
    expect(await totalsOn(onPostgres)).toEqual(before);
    expect((await enter(onPostgres, email)).status).toBe(204);
    expect((await onPostgres.request('/api/v1/agent', { token: embedded.token })).status).toBe(200);
    expect((await run(['restore', '--replace', file], { DATABASE_URL })).stderr).toContain('A server is running');

    await onPostgres.process.kill();
    for (const command of ['backup', 'restore'])
      expect((await run([command, file], { HOME: onPostgres.home })).stderr).toContain(
        'The last server here used Postgres',
      );
    expect((await run(['backup', file], { DATABASE_URL })).code).toBe(0);
    expect((await run(['restore', file, '--data-dir', dataDir])).code).toBe(0);
    expect(await totalsOn(await startServer({ dataDir }))).toEqual(before);
  });
});
