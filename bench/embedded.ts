// Measures the memory of a server on the embedded database: at its first start, at a later one, and in use.
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, SECOND } from '@/lib/base/time';
import { formatNumber, report } from './support/figures';
import type { Harness } from './support/harness';
import type { Server } from './support/server';
import { writeSessions } from './support/traffic';

const PAGES = ['/', '/sessions', '/costs', '/alerts', '/health'];
const ROUTES = ['/overview', '/sessions', '/costs?groupBy=project', '/alerts'];
const SESSIONS = 1000;
const REST_MS = 20 * SECOND;

async function visit(server: Server): Promise<void> {
  const headers = await server.signIn();
  for (const page of PAGES) await (await fetch(server.url + page, { headers })).text();
  for (const route of ROUTES) await server.fetch(route);
}

async function reportMemory(when: string, server: Server): Promise<void> {
  await visit(server);
  await sleep(REST_MS);
  const { program } = server;
  report(when, program.megabytes('VmRSS'), `MB at rest, ${formatNumber(program.megabytes('VmHWM'))} at the peak`);
}

async function restart(server: Server): Promise<void> {
  server.program.child.kill('SIGTERM');
  await server.program.exited;
  await server.start();
}

export async function embedded(harness: Harness): Promise<void> {
  const server = await harness.server();
  await reportMemory('the first start', server);
  await restart(server);
  await reportMemory('a later start', server);

  const logs = harness.folder();
  writeSessions(logs, 'embedded', SESSIONS, DAY);
  const cpuBefore = server.program.cpuMs;
  await harness.runvigil(['import', logs], server.agentVariables).succeeds();
  report(
    `the server’s CPU time to import ${formatNumber(SESSIONS)} sessions`,
    (server.program.cpuMs - cpuBefore) / SECOND,
    's',
  );
  await reportMemory('after that import', server);
  await restart(server);
  await reportMemory('a start with those sessions', server);
}
