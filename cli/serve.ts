import { once } from 'node:events';
import path from 'node:path';
import type { Env } from '@/agent/host/home';
import { firstRunCommand } from '@/lib/hosts/commands';
import { VERSION } from '@/lib/wire/version';
import { defaultDataDir, startServer } from './server';

export interface ServeOptions {
  port: number;
  host: string;
  dataDir?: string;
  dev?: boolean;
}

export async function serve({ port, host, dataDir, dev }: ServeOptions, env: Env, signal: AbortSignal): Promise<never> {
  const server = await startServer(
    {
      host,
      ports: [port],
      dataDir: path.resolve(dataDir ?? defaultDataDir(env)),
      databaseUrl: env.DATABASE_URL,
      isDemo: false,
      isDev: dev ?? false,
    },
    env,
  );
  const { config, signIn } = server.runtime;
  console.log(`
Runvigil ${VERSION} is running at ${config.publicUrl}
Database: ${server.databaseDescription}

Sign in with this link, which works once:
  ${await signIn.createLink()}

Then, in another terminal:
  ${firstRunCommand(config.command)}
`);
  if (!signal.aborted) await once(signal, 'abort');
  await server.stop();
  // Next.js leaves timers of its own running.
  process.exit(0);
}
