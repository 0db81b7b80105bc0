import path from 'node:path';
import { UserError, warn } from '@/agent/errors';
import { normalUrl } from '@/agent/host/connection';
import { type Env, homeOf } from '@/agent/host/home';
import { ownCommand } from '@/agent/host/self';
import { type Database, DatabaseSetupError } from '@/db/database';
import { openEmbedded } from '@/db/embedded/open';
import { openPostgres } from '@/db/postgres';
import { createSignIn } from '@/lib/access/sign-in';
import { randomSecret } from '@/lib/access/tokens';
import { Bus } from '@/lib/live/bus';
import { logError } from '@/lib/server/log';
import { reviewLoop } from '@/lib/server/review-loop';
import { provideRuntime, type Runtime, type ServerConfig } from '@/lib/server/runtime';
import { upkeepLoop } from '@/lib/server/upkeep-loop';
import { isLoopback } from '@/lib/wire/address';
import { shellQuote } from '@/lib/wire/shell';
import { LAYOUT } from './layout';
import { listen } from './listen';
import { announceLocally } from './local-server';
import { loadWeb } from './web';

export interface ServerOptions {
  host: string;
  ports: number[];
  dataDir: string;
  databaseUrl?: string;
  isDemo: boolean;
  isDev: boolean;
}

export interface Server {
  runtime: Runtime;
  localUrl: string;
  localToken: string;
  databaseDescription: string;
  stop(): Promise<void>;
}

export const defaultDataDir = (env: Env): string => path.join(homeOf(env), 'data');

function exitOnCrash(error: Error): never {
  warn(`The embedded database stopped (${error.message}). What was acknowledged is safe: start the server again.`);
  process.exit(1);
}

async function openDatabase({ databaseUrl, dataDir }: ServerOptions): Promise<Database> {
  try {
    if (databaseUrl) return await openPostgres(databaseUrl, LAYOUT.migrations);
    return await openEmbedded({
      dataDir,
      migrationsFolder: LAYOUT.migrations,
      workerFile: LAYOUT.databaseWorker,
      onCrash: exitOnCrash,
      onUpkeepError: (error) => logError('Database upkeep', error),
    });
  } catch (error) {
    throw error instanceof DatabaseSetupError ? new UserError(error.message) : error;
  }
}

function configOf({ host, isDemo, dataDir }: ServerOptions, env: Env, localUrl: string): ServerConfig {
  const publicUrl =
    env.RUNVIGIL_PUBLIC_URL && !isDemo ? normalUrl(env.RUNVIGIL_PUBLIC_URL, 'RUNVIGIL_PUBLIC_URL') : localUrl;
  if (new URL(publicUrl).pathname !== '/')
    throw new UserError('RUNVIGIL_PUBLIC_URL must have no path: Runvigil needs a host name of its own.');
  return {
    publicUrl,
    isDemo,
    isLocalOnly: isLoopback(host) && isLoopback(new URL(publicUrl).hostname),
    command: ownCommand(env),
    serveCommand: `${ownCommand(env)} serve${isDemo || dataDir === defaultDataDir(env) ? '' : ` --data-dir ${shellQuote(dataDir)}`}`,
    agentFile: LAYOUT.agent,
    allowsPrivateChannels: env.RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS === '1',
    adminToken: env.RUNVIGIL_ADMIN_TOKEN?.trim() || undefined,
    operatorKey: randomSecret(),
  };
}

export async function startServer(options: ServerOptions, env: Env): Promise<Server> {
  // The port comes first: it is the quickest thing to fail.
  const listener = await listen(options.host, options.ports);
  const config = configOf(options, env, listener.localUrl);
  const database = await openDatabase(options);
  const { db } = database;
  const runtime: Runtime = {
    db,
    config,
    bus: await Bus.open(database.channel),
    signIn: await createSignIn(db, config.publicUrl, options.isDemo ? 'runvigil-demo' : undefined),
    now: Date.now,
    listeningSince: Date.now(),
  };
  provideRuntime(runtime);
  const web = await loadWeb(listener.server, options.isDev);
  const localToken = await announceLocally(runtime, homeOf(env), listener.localUrl);
  listener.handleWith(web);

  const stopping = new AbortController();
  const reviewing = Promise.all([reviewLoop(runtime, stopping.signal), upkeepLoop(runtime, stopping.signal)]);
  return {
    runtime,
    localToken,
    localUrl: listener.localUrl,
    databaseDescription: database.description,
    async stop() {
      stopping.abort();
      runtime.bus.close();
      await Promise.all([listener.close(), reviewing]);
      await database.close();
    },
  };
}
