// Starts a temporary Postgres on loopback, for the tests and the benchmarks.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

const DEBIAN_ROOT = '/usr/lib/postgresql';

/** @returns {string | undefined} the folder that holds `initdb` and `pg_ctl` */
export function findPostgres() {
  const debian = fs.existsSync(DEBIAN_ROOT)
    ? fs.readdirSync(DEBIAN_ROOT).map((version) => path.join(DEBIAN_ROOT, version, 'bin'))
    : [];
  const folders = [...debian.reverse(), ...(process.env.PATH ?? '').split(path.delimiter)];
  return folders.find((folder) =>
    ['initdb', 'pg_ctl', 'postgres'].every((name) => fs.existsSync(path.join(folder, name))),
  );
}

/** @returns {Promise<number>} */
export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** Postgres refuses to run as root. @returns {{ uid?: number, gid?: number }} */
function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' })));
  return { uid, gid };
}

/**
 * `crash` stops Postgres with no checkpoint, so that the next `start` has to recover. `freeze` suspends its processes
 * until `resume`, so that it keeps its connections and answers nothing.
 * @typedef {{ url: string } & Record<'crash' | 'start' | 'freeze' | 'resume' | 'stop', () => void>} Postgres
 */

/**
 * Without `fsync`, Postgres is faster and survives its own crash, but not the machine's.
 * @param {string} binaries
 * @param {{ fsync: boolean }} settings
 * @returns {Promise<Postgres>}
 */
export async function startPostgres(binaries, { fsync }) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-postgres-'));
  const { uid, gid } = unprivileged();
  if (uid !== undefined && gid !== undefined) fs.chownSync(folder, uid, gid);
  /** @type {(program: string, ...args: string[]) => void} */
  const run = (program, ...args) =>
    void execFileSync(path.join(binaries, program), ['-D', 'data', ...args], { uid, gid, cwd: folder, stdio: 'pipe' });

  const port = await freePort();
  run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync');
  const crash = () => run('pg_ctl', 'stop', '--mode=immediate');
  const start = () =>
    run(
      'pg_ctl',
      'start',
      '--wait',
      '--log=log',
      `--options=-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=${fsync}`,
    );
  const pidFile = path.join(folder, 'data/postmaster.pid');
  /** Each child is a process group of its own, so they are found through their parent. @param {'STOP' | 'CONT'} name */
  const signal = (name) => {
    const pid = Number.parseInt(fs.readFileSync(pidFile, 'utf8'), 10);
    process.kill(pid, `SIG${name}`);
    execFileSync('pkill', [`-${name}`, '-P', String(pid)]);
  };
  let isFrozen = false;
  const resume = () => {
    if (isFrozen) signal('CONT');
    isFrozen = false;
  };
  start();
  return {
    crash,
    start,
    resume,
    freeze() {
      isFrozen = true;
      signal('STOP');
    },
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    stop() {
      resume();
      if (fs.existsSync(pidFile)) crash();
      fs.rmSync(folder, { recursive: true });
    },
  };
}
