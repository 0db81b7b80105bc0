import path from 'node:path';
import { tryRead, UserError, warn } from '../errors';
import { type Env, readVersioned, writePrivately } from './home';
import { isRunning, listLocalServers } from './local-servers';

export interface Connection {
  url: string;
  token: string;
  /** This is the PEM certificate of a private certificate authority. */
  ca?: string;
}

interface StoredLogin extends Connection {
  version: 1;
}

export const loginFile = (home: string): string => path.join(home, 'login.json');

export async function saveLogin(home: string, connection: Connection): Promise<void> {
  await writePrivately(loginFile(home), JSON.stringify({ version: 1, ...connection } satisfies StoredLogin, null, 2));
}

export function normaliseUrl(text: string, what: string): string {
  if (!URL.canParse(text) || !/^https?:\/\//i.test(text))
    throw new UserError(`${what} must be an address that begins with http:// or https://.`);
  const url = new URL(text);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

export const givenUrlOf = (env: Env): string | undefined =>
  env.RUNVIGIL_URL ? normaliseUrl(env.RUNVIGIL_URL, 'RUNVIGIL_URL') : undefined;

const readLogin = (home: string): StoredLogin | undefined => readVersioned(loginFile(home), 1);

/**
 * Takes the address and token from the environment, else from `runvigil login`, else from a server on this machine. A
 * stored token is sent only to the address that it was stored with.
 */
export function findConnection(home: string, env: Env): Connection {
  const given = givenUrlOf(env);
  const isWanted = (stored: Connection | undefined): boolean =>
    stored !== undefined && (given ?? stored.url) === stored.url;
  const stored: Connection | undefined = [readLogin(home)].find(isWanted) ?? listLocalServers(home).find(isWanted);
  const url = given ?? stored?.url;
  const token = env.RUNVIGIL_TOKEN?.trim() || stored?.token;
  if (!url)
    throw new UserError(
      'No server is set up. Start one on this machine, use `runvigil login`, or set RUNVIGIL_URL and RUNVIGIL_TOKEN.',
    );
  if (!token) throw new UserError(`There is no token for ${url}. Set RUNVIGIL_TOKEN, or use \`runvigil login\`.`);
  return { url, token, ca: stored?.ca };
}

/** Says which server a command uses, if the user did not name it and this home knows of another. */
export function announceChoice(home: string, env: Env, url = tryRead(() => findConnection(home, env).url)): void {
  if (url === undefined || url === tryRead(() => givenUrlOf(env))) return;
  const known = tryRead(() => [readLogin(home) ?? [], listLocalServers(home).filter(isRunning)].flat()) ?? [];
  const others = new Set(known.map((server) => server.url).filter((other) => other !== url));
  if (others.size > 0) warn(`Using the server at ${url}, and not ${[...others].join(' or ')}.`);
}
