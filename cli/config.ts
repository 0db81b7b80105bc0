// Builds the server's configuration from its flags and environment variables.
import { UserError } from '@/agent/errors';
import type { Env } from '@/agent/host/home';
import { ownCommand } from '@/agent/host/self';
import { randomSecret } from '@/lib/access/tokens';
import type { ServerConfig } from '@/lib/server/runtime';
import { ConfigError, readVariables, type Variables } from '@/lib/server/variables';
import { isLoopback } from '@/lib/wire/address';
import { shellQuote } from '@/lib/wire/shell';
import { type DatabaseLocation, defaultDataDir } from './database';
import { LAYOUT } from './layout';

export interface ServerOptions extends DatabaseLocation {
  host: string;
  ports: number[];
  isDemo: boolean;
  isDev: boolean;
}

/** The demo ignores the public URL and single sign-on settings, which belong to the real server. */
export function variablesOf(env: Env, isDemo: boolean): Variables {
  try {
    return { ...readVariables(env), ...(isDemo && { publicUrl: undefined, sso: undefined }) };
  } catch (error) {
    throw error instanceof ConfigError ? new UserError(error.message) : error;
  }
}

export function configOf(
  { host, isDemo, dataDir, databaseUrl }: ServerOptions,
  variables: Variables,
  env: Env,
  localUrl: string,
): ServerConfig {
  const { publicUrl = localUrl, allowsPrivateChannels, adminToken } = variables;
  const serve = `${ownCommand(env)} serve${dataDir === defaultDataDir(env) ? '' : ` --data-dir ${shellQuote(dataDir)}`}`;
  return {
    publicUrl,
    isDemo,
    isLocalOnly: isLoopback(host) && isLoopback(new URL(publicUrl).hostname),
    command: ownCommand(env),
    // The URL holds a password, so it is not printed. If the shell lacks it, the command fails rather than start
    // another database.
    serveCommand: databaseUrl ? `DATABASE_URL="\${DATABASE_URL:?}" ${serve}` : serve,
    agentFile: LAYOUT.agent,
    openApiFile: LAYOUT.openApi,
    allowsPrivateChannels,
    adminToken,
    operatorKey: randomSecret(),
  };
}
