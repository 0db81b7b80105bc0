import fs from 'node:fs';
import connect from 'postgres';
import { openEmbedded } from '@/db/embedded/open';
import { openPostgres } from '@/db/postgres';
import { findPostgres, startPostgres } from '@/scripts/postgres.js';
import { embeddedOptions, findProgram, makeScratch, migrateFully } from './paths';

const TOOLS = ['git', 'curl', 'openssl', 'nginx', 'pgbouncer', 'systemd-analyze'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

async function createPostgresTemplate(url) {
  const admin = connect(url);
  await admin`create database migrated`.finally(() => admin.end());
  await (await openPostgres(url.replace(/postgres$/, 'migrated'), migrateFully)).close();
}

export default async function setUp({ provide }) {
  const binaries = findPostgres();
  const chromium =
    process.env.CHROMIUM_PATH ||
    findProgram('chromium-headless-shell', 'chromium', 'google-chrome', 'chromium-browser') ||
    (fs.existsSync(MAC_CHROME) && MAC_CHROME);
  const tools = TOOLS.filter((name) => findProgram(name));
  const skipped = [
    !chromium && 'the browser tests: no Chromium on the PATH or in CHROMIUM_PATH',
    !binaries && 'the tests on a real Postgres: no initdb found (they ran on the embedded database)',
    ...TOOLS.map((name) => !tools.includes(name) && `the tests that need ${name}`),
  ].filter(Boolean);
  if (skipped.length > 0 && process.env.RUNVIGIL_TEST_NO_SKIP)
    throw new Error(`Skipping is forbidden, but it would skip ${skipped.join('; and ')}.`);

  // Copying a database that is already initialised saves each test file several seconds.
  const template = makeScratch();
  await (await openEmbedded(embeddedOptions(template))).close();
  const postgres = binaries && (await startPostgres(binaries, { fsync: false }));
  if (postgres) await createPostgresTemplate(postgres.url);
  provide('found', { template, chromium, tools, postgresUrl: postgres?.url });

  return () => {
    postgres?.stop();
    fs.rmSync(template, { recursive: true });
    for (const what of skipped) console.log(`Skipped ${what}.`);
  };
}
