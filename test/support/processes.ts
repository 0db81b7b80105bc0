import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, vi } from 'vitest';
import { newDataDir, newPostgresUrl } from './databases';
import { CLI } from './paths';
import { ndjson } from './recordings';
import { found, later, scratch } from './scope';

/** Starts a program with no variable but PATH and those given, so that it can never find a real home or account. */
export function start(program, args, env = {}, cwd = undefined) {
  const home = env.HOME ?? scratch();
  const child = spawn(program, args, {
    cwd: cwd ?? home,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    detached: true,
  });
  const chunks = [];
  let stderr = '';
  child.stdout.on('data', (chunk) => chunks.push(chunk));
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  child.stdin.on('error', () => {});
  const stdout = () => Buffer.concat(chunks).toString();
  const exited = once(child, 'close').then(([code, signal]) => ({
    code,
    signal,
    stdout: stdout(),
    bytes: Buffer.concat(chunks),
    stderr,
  }));
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const kill = async () => {
    if (isRunning()) process.kill(-child.pid, 'SIGKILL');
    await exited;
  };
  later(kill);
  return {
    child,
    exited,
    isRunning,
    kill,
    stdout,
    stderr: () => stderr,
    write: (messages) => child.stdin.write(ndjson(messages)),
    finish(input = '') {
      child.stdin.end(Array.isArray(input) ? ndjson(input) : input);
      return exited;
    },
  };
}

export const runvigil = (args, env, cwd) => start(process.execPath, [CLI, ...args], env, cwd);

/** A machine with a home of its own: call it with the arguments of a command. */
export function hostWith(env) {
  const home = env.HOME ?? scratch();
  return Object.assign((...args) => runvigil(args, { HOME: home, ...env }), { home, env: { HOME: home, ...env } });
}

export function executable(name, text, folder = scratch()) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, text, { mode: 0o755 });
  return file;
}

export const ADMIN_TOKEN = 'the-admin-token-of-tests';

/** Waits for `serve` or `demo` to say that it runs, and gives the means to use that server. */
export async function connectTo(server, admin = ADMIN_TOKEN) {
  const address = () =>
    /"listening":"([^"]+)"/.exec(server.stderr())?.[1] ?? /http:\/\/[\d.:]+/.exec(server.stdout())?.[0];
  await vi.waitUntil(() => server.stdout().includes(' is running') || server.child.exitCode !== null, {
    timeout: 100_000,
  });
  if (!address()) throw new Error(`The server did not start: ${server.stderr()}`);
  const url = address();
  const link = /http\S+\/sign-in\/\S+/.exec(server.stdout())?.[0];
  const request = (route, { token = admin, json, headers, ...init } = {}) =>
    fetch(url + route, {
      redirect: 'manual',
      body: json && JSON.stringify(json),
      ...init,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
  const api = async (route, init) => (await request(`/api/v1${route}`, init)).json();
  const becomes = async (id, status) => {
    await expect.poll(async () => (await api(`/sessions/${id}`)).status).toBe(status);
    return api(`/sessions/${id}`);
  };
  return { process: server, url, link, request, api, becomes };
}

export async function startServer({ env, args = ['--port', '0'], dataDir = newDataDir(), home = scratch() } = {}) {
  const server = await connectTo(
    runvigil(['serve', '--data-dir', dataDir, ...args], { HOME: home, RUNVIGIL_ADMIN_TOKEN: ADMIN_TOKEN, ...env }),
  );
  const { token } = await server.api('/tokens', { method: 'POST', json: { name: 'test', scope: 'ingest' } });
  const host = (more) => hostWith({ RUNVIGIL_URL: server.url, RUNVIGIL_TOKEN: token, ...more });
  return { ...server, home, dataDir, token, host };
}

/** For tests that do not depend on the database. Postgres takes much less CPU than the embedded one. */
export async function startServerOnAnyDatabase({ env } = {}) {
  if (!found.postgresUrl) return startServer({ env });
  return startServer({ env: { ...env, DATABASE_URL: await newPostgresUrl('template migrated') }, dataDir: scratch() });
}

export const logOf = (server) =>
  server.process
    .stderr()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
