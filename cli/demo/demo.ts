import { setMaxListeners } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Agent, createAgent } from '@/agent/agent';
import type { Env } from '@/agent/host/home';
import type { ServeOptions } from '../serve';
import { startServer } from '../server';
import { USERS } from './fleet';
import { importHistory } from './history';
import { importJobs } from './jobs';
import { simulateFleet } from './live';
import { importLaptops, type LaptopAgent } from './people';
import { Random } from './random';
import { simulateRequests } from './requests';
import { simulateGrowth } from './storage';
import { setUpTeam } from './team';

const PORTS = Array.from({ length: 20 }, (_, index) => 3000 + index);

/**
 * Starts a server on a temporary database and fills it with simulated sessions. It ignores `DATABASE_URL`, so that they
 * never reach a real database.
 */
export async function demo(
  { port, host = '127.0.0.1', dev = false }: Partial<ServeOptions>,
  env: Env,
  signal: AbortSignal,
): Promise<never> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-demo-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  console.log('Simulating two months of a fleet’s work…');
  const server = await startServer(
    { host, ports: port === undefined ? PORTS : [port], dataDir: path.join(folder, 'data'), isDemo: true, isDev: dev },
    env,
  );

  const envOf = (name: string): Env => ({
    RUNVIGIL_HOME: path.join(folder, name),
    RUNVIGIL_HOST_NAME: name,
    RUNVIGIL_URL: server.localUrl,
    RUNVIGIL_TOKEN: server.local.token,
  });
  const agentOn = (name: string): Agent => ({
    ...createAgent({}, envOf(name), 'standalone'),
    tags: { user: USERS[name] ?? 'automation', labels: { simulated: 'true', pool: name.replace(/-\d+$/, '') } },
  });
  const laptopAgent: LaptopAgent = (home, { host: name, user, token }) => ({
    ...createAgent(
      { content: 'full' },
      { ...envOf(name), RUNVIGIL_HOME: path.join(folder, home), RUNVIGIL_TOKEN: token },
      'standalone',
    ),
    tags: { user, labels: { simulated: 'true', pool: 'laptop' } },
  });
  const random = new Random('demo');
  await importHistory(agentOn, path.join(folder, 'logs'), random, Date.now());
  await importJobs(server.runtime.db, agentOn, new Random('jobs'), Date.now());
  await importLaptops(server.runtime.db, laptopAgent, path.join(folder, 'logs'), new Random('people'), Date.now());
  await simulateGrowth(server.runtime.db, Date.now());

  const limitedLink = await setUpTeam(server.runtime);
  setMaxListeners(0, signal);
  const simulation = Promise.all([
    simulateFleet({ agentOn, random, signal }),
    simulateRequests({ agentOn, random, signal }),
  ]);
  console.log(`
The demo is running. Its sessions are simulated, and nothing is kept when you stop it.

Sign in with this link, which works once:
  ${await server.runtime.signIn.createLink()}

To see it as someone who has only two of its projects, open this in a private window:
  ${limitedLink}
`);
  await simulation;
  await server.stop();
  process.exit(0);
}
