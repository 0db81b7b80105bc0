import path from 'node:path';
import { UserError } from '../errors';
import { type Env, readVersioned, writePrivately } from './home';

export interface Connection {
  url: string;
  token: string;
  /** This is the PEM certificate of a private certificate authority. */
  ca?: string;
}

interface StoredLogin extends Connection {
  version: 1;
}

/** A server writes this file so that the agents and commands on its own machine can reach it. */
export interface LocalServer extends StoredLogin {
  operatorKey: string;
  /** This is the folder of the server's embedded database, if it uses one. */
  dataDir?: string;
}

export const loginFile = (home: string): string => path.join(home, 'login.json');

export const localServerFile = (home: string, isDemo = false): string =>
  path.join(home, isDemo ? 'local-demo.json' : 'local-server.json');

export const readLocalServer = (home: string, isDemo = false): LocalServer | undefined =>
  readVersioned(localServerFile(home, isDemo), 1);

export async function saveLogin(home: string, connection: Connection): Promise<void> {
  await writePrivately(loginFile(home), JSON.stringify({ version: 1, ...connection } satisfies StoredLogin, null, 2));
}

export function normaliseUrl(text: string, what: string): string {
  if (!URL.canParse(text) || !/^https?:\/\//i.test(text))
    throw new UserError(`${what} must be an address that begins with http:// or https://.`);
  const url = new URL(text);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/**
 * Takes the address and token from the environment, else from `runvigil login`, else from a server on this machine. A
 * stored token is sent only to the address that it was stored with.
 */
export function findConnection(home: string, env: Env): Connection {
  const given = env.RUNVIGIL_URL ? normaliseUrl(env.RUNVIGIL_URL, 'RUNVIGIL_URL') : undefined;
  const ifSameUrl = (stored: Connection | undefined): Connection | undefined =>
    stored && (given ?? stored.url) === stored.url ? stored : undefined;
  const stored = ifSameUrl(readVersioned<StoredLogin>(loginFile(home), 1)) ?? ifSameUrl(readLocalServer(home));
  const url = given ?? stored?.url;
  const token = env.RUNVIGIL_TOKEN?.trim() || stored?.token;
  if (!url)
    throw new UserError(
      'No server is set up. Start one on this machine, use `runvigil login`, or set RUNVIGIL_URL and RUNVIGIL_TOKEN.',
    );
  if (!token) throw new UserError(`There is no token for ${url}. Set RUNVIGIL_TOKEN, or use \`runvigil login\`.`);
  return { url, token, ca: stored?.ca };
}
