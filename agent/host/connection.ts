import path from 'node:path';
import { UserError } from '../errors';
import { type Env, readVersioned, writePrivately } from './home';

export interface Connection {
  url: string;
  token: string;
  /** A private certificate authority, as PEM. */
  ca?: string;
}

interface StoredLogin extends Connection {
  version: 1;
}

/** Left by a server for the agents and the operator on its own machine. */
export interface LocalServer extends StoredLogin {
  operatorKey: string;
  /** Of its embedded database. */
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

export function normalUrl(text: string, what: string): string {
  if (!URL.canParse(text) || !/^https?:\/\//i.test(text))
    throw new UserError(`${what} must be an address that begins with http:// or https://.`);
  const url = new URL(text);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** The variables, else `runvigil login`, else a server on this machine. A stored token goes only to its own address. */
export function findConnection(home: string, env: Env): Connection {
  const given = env.RUNVIGIL_URL ? normalUrl(env.RUNVIGIL_URL, 'RUNVIGIL_URL') : undefined;
  const fits = (stored: Connection | undefined): Connection | undefined =>
    stored && (given ?? stored.url) === stored.url ? stored : undefined;
  const stored = fits(readVersioned<StoredLogin>(loginFile(home), 1)) ?? fits(readLocalServer(home));
  const url = given ?? stored?.url;
  const token = env.RUNVIGIL_TOKEN?.trim() || stored?.token;
  if (!url)
    throw new UserError(
      'No server is set up. Start one on this machine, use `runvigil login`, or set RUNVIGIL_URL and RUNVIGIL_TOKEN.',
    );
  if (!token) throw new UserError(`There is no token for ${url}. Set RUNVIGIL_TOKEN, or use \`runvigil login\`.`);
  return { url, token, ca: stored?.ca };
}
