import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { freePort } from '@/scripts/postgres.js';
import { findProgram } from './paths';
import { start } from './processes';
import { found, scratch } from './scope';

export const hasPgBouncer = Boolean(found.postgresUrl) && found.tools.includes('pgbouncer');

/** Starts a PgBouncer with default settings in front of this database, and returns the URL that goes through it. */
export async function throughPgBouncer(databaseUrl, ...settings) {
  const [url, folder, port] = [new URL(databaseUrl), scratch(), await freePort()];
  fs.writeFileSync(path.join(folder, 'users'), `"${url.username}" ""\n`);
  const lines = [
    '[databases]',
    `* = host=127.0.0.1 port=${url.port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = trust',
    `auth_file = ${folder}/users`,
    ...settings,
  ];
  fs.writeFileSync(path.join(folder, 'ini'), `${lines.join('\n')}\n`);
  fs.chmodSync(folder, 0o755);
  // PgBouncer refuses to run as root.
  const asUser = process.getuid() === 0 ? ['--user', 'nobody'] : [];
  const pgbouncer = start(findProgram('pgbouncer'), [...asUser, path.join(folder, 'ini')]);
  await vi.waitUntil(() => pgbouncer.stderr().includes('process up') || !pgbouncer.isRunning(), { timeout: 30_000 });
  if (!pgbouncer.isRunning()) throw new Error(`PgBouncer did not start: ${pgbouncer.stderr()}`);
  url.port = port;
  return url.href;
}
