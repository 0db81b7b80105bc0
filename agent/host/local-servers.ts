// A server writes a file in its home, so that the agents and commands on its own machine can reach it. The first to
// start has `local-server.json`. Any that starts while that one runs has a file in `other-servers`.
import fs from 'node:fs';
import path from 'node:path';
import { tryRead } from '../errors';
import { readVersioned } from './home';

export interface LocalServer {
  version: 1;
  url: string;
  token: string;
  operatorKey: string;
  /** This is the folder of the server's embedded database, if it uses one. */
  dataDir?: string;
  /** The first release did not write this. */
  pid?: number;
}

export const localServerFile = (home: string, isDemo = false): string =>
  path.join(home, isDemo ? 'local-demo.json' : 'local-server.json');

const otherServersFolder = (home: string): string => path.join(home, 'other-servers');

export const otherServerFile = (home: string, url: string): string =>
  path.join(otherServersFolder(home), `${new URL(url).host.replace(/\W+/g, '-')}.json`);

export const readLocalServer = (home: string, isDemo = false): LocalServer | undefined =>
  readVersioned(localServerFile(home, isDemo), 1);

/** Some of these may have stopped. */
export function readOtherServers(home: string): LocalServer[] {
  const folder = otherServersFolder(home);
  const names = (tryRead(() => fs.readdirSync(folder)) ?? []).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => tryRead(() => readVersioned<LocalServer>(path.join(folder, name), 1)) ?? []);
}

/** Signal 0 only tests whether the process exists. */
export const isRunning = ({ pid }: LocalServer): boolean =>
  pid !== undefined && tryRead(() => process.kill(pid, 0)) === true;

/** Lists the server of `local-server.json`, and then the others that are running. */
export const listLocalServers = (home: string): LocalServer[] =>
  [readLocalServer(home) ?? [], readOtherServers(home).filter(isRunning)].flat();
