import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { npm } from '@/scripts/npm.js';
import { ROOT } from '../support/paths';
import { ADMIN_TOKEN, connectTo, start } from '../support/processes';
import { fixturePath, recording } from '../support/recordings';
import { scratch } from '../support/scope';

let packed;
beforeAll(async () => {
  const folder = scratch();
  const [{ filename, files }] = JSON.parse(await npm(ROOT, 'pack', '--json', '--pack-destination', folder));
  packed = { tarball: path.join(folder, filename), files: files.map((file) => file.path) };
});

test('the tarball holds the build, and no source, test or secret', () => {
  const needed = [
    'dist/runvigil.js',
    'dist/runvigil-agent.cjs',
    'dist/database-worker.mjs',
    'dist/empty-database.json',
    'dist/openapi.json',
    'dist/THIRD-PARTY-NOTICES.txt',
    'dist/migrations/0000_initial.sql',
    'dist/web/.next/BUILD_ID',
  ];
  expect(packed.files).toEqual(expect.arrayContaining(needed));
  expect(packed.files.filter((file) => !file.startsWith('dist/')).sort()).toEqual(['README.md', 'package.json']);
  expect(packed.files.filter((file) => /(^|\/)\.env|\/sharp\/|\.node$|\.test\./.test(file))).toEqual([]);
});

describe.each([
  ['the tarball, globally', () => packed.tarball, true],
  ['the tarball, in a project', () => packed.tarball, false],
  ['the git URL, globally', () => `git+file://${ROOT}`, true],
  ['the git URL, in a project', () => `git+file://${ROOT}`, false],
])('installed from %s', (how, specifier, isGlobal) => {
  let command;
  beforeAll(async () => {
    const folder = path.join(scratch(), 'with space');
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'package.json'), '{}');
    await npm(folder, 'install', '--no-audit', ...(isGlobal ? ['--global', '--prefix', folder] : []), specifier());
    command = path.join(folder, isGlobal ? 'bin' : 'node_modules/.bin', 'runvigil');
  });

  const open = (name, HOME) =>
    connectTo(start(command, [name, '--port', '0'], { HOME, RUNVIGIL_ADMIN_TOKEN: ADMIN_TOKEN, TMPDIR: scratch() }));

  test('serve shows its pages, and import reaches it with no configuration', async () => {
    const HOME = scratch();
    const server = await open('serve', HOME);
    const { id, billed } = recording('2.1.358/tools');
    expect((await start(command, ['import', fixturePath('2.1.358/tools')], { HOME }).exited).code).toBe(0);
    expect((await server.api(`/sessions/${id}`)).costUsd).toBe(billed.costUsd);
    const [stylesheet] = /\/_next\/static\/[^"]+\.css/.exec(await (await server.request('/costs')).text());
    expect((await server.request(stylesheet)).status).toBe(200);
    await server.process.kill();
  });

  // The demo is slow to fill, so one install stands for all.
  if (how !== 'the tarball, globally') return;

  test('demo shows a fleet', async () => {
    const demo = await open('demo', scratch());
    expect((await demo.api('/sessions')).items).toHaveLength(50);
    await demo.process.kill();
  });
});
