import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '@/agent/host/home';
import { canAnAdminSignIn } from '@/lib/access/users';
import { SECOND } from '@/lib/base/time';
import { firstRunCommand } from '@/lib/hosts/setup-commands';
import type { Runtime } from '@/lib/server/runtime';
import { VERSION } from '@/lib/wire/version';
import { databaseLocationOf } from './database';
import { type Server, startServer } from './server';

export interface ServeOptions {
  port: number;
  host: string;
  dataDir?: string;
  dev?: boolean;
}

/** A hung database must not keep the process alive. Exiting is safe, because whatever was acknowledged is committed. */
const STOP_TIMEOUT_MS = 15 * SECOND;

/** Prints a sign-in link only until an admin can sign in, because anyone who reads a service's log could use it. */
async function firstSteps({ db, signIn, config }: Runtime): Promise<string> {
  if (await canAnAdminSignIn(db)) return '';
  return `
Sign in with this link, which works once:
  ${await signIn.createLink()}

Then, in another terminal:
  ${firstRunCommand(config.command)}
`;
}

const keyAdvice = ({ sender }: Runtime): string =>
  sender.keys.current ? '' : 'Set RUNVIGIL_SECRET_KEY to encrypt the secrets of alert channels.\n';

function secondServerNote({ local, localUrl }: Server): string {
  if (!local.defaultServerUrl) return '';
  return `
This machine's runs and commands still go to the server at ${local.defaultServerUrl}, which started first.
To use this one, set RUNVIGIL_URL=${localUrl}
`;
}

export async function serve({ port, host, dataDir, dev }: ServeOptions, env: Env, signal: AbortSignal): Promise<never> {
  const server = await startServer(
    { host, ports: [port], ...databaseLocationOf(dataDir, env), isDemo: false, isDev: dev ?? false },
    env,
  );
  const { runtime } = server;
  console.log(`
Runvigil ${VERSION} is running at ${runtime.config.publicUrl}
Database: ${server.databaseDescription}
${keyAdvice(runtime)}${secondServerNote(server)}${await firstSteps(runtime)}`);
  if (!signal.aborted) await Promise.race([once(signal, 'abort'), once(server.outdated, 'abort')]);
  const hasStopped = await Promise.race([server.stop().then(() => true), sleep(STOP_TIMEOUT_MS, false)]);
  if (!hasStopped) runtime.log.warn({}, 'Gave up waiting for the database');
  // Next.js leaves timers of its own running.
  process.exit(hasStopped && !server.outdated.aborted ? 0 : 1);
}
