import path from 'node:path';
import { ownScript } from '@/agent/host/self';

const dist = path.dirname(ownScript());

/** These are the paths of the build's output, found from the running script. */
export const LAYOUT = {
  migrations: path.join(dist, 'migrations'),
  databaseWorker: path.join(dist, 'database-worker.mjs'),
  agent: path.join(dist, 'runvigil-agent.cjs'),
  openApi: path.join(dist, 'openapi.json'),
  web: path.join(dist, 'web'),
  checkout: path.dirname(dist),
};
