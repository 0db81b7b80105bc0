// Writes the owner-only file through which this machine's agents and commands find the server.
import fs from 'node:fs';
import { request } from '@/agent/delivery/request';
import { messageOf, tryRead, warn } from '@/agent/errors';
import { writePrivately } from '@/agent/host/home';
import {
  isRunning,
  type LocalServer,
  localServerFile,
  otherServerFile,
  readLocalServer,
  readOtherServers,
} from '@/agent/host/local-servers';
import type { Db } from '@/db/database';
import { OPERATOR_NAME } from '@/lib/access/authorize';
import { createToken, findToken } from '@/lib/access/tokens';
import { SECOND } from '@/lib/base/time';
import type { Runtime } from '@/lib/server/runtime';

export interface LocalRegistration {
  /** This machine's agents use this token. */
  token: string;
  /** This is the address of the server that keeps `local-server.json`, if that is another one. */
  defaultServerUrl?: string;
}

const PROBE_TIMEOUT_MS = 3 * SECOND;

/**
 * The server is asked, because its process id may have been reused or be from another container. One that is starting,
 * has lost its database or is too busy to answer is still there.
 */
async function isServing({ url, operatorKey }: LocalServer): Promise<boolean> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  return request({ url, token: operatorKey }, { method: 'GET', path: '/api/v1/users?limit=1', signal }).then(
    ({ status }) => status === 200 || status === 503,
    () => signal.aborted,
  );
}

/** Returns the servers whose token this database accepts, which are earlier starts on it or on a copy of it. */
async function onSameDatabase(db: Db, servers: LocalServer[]): Promise<LocalServer[]> {
  const tokens = await Promise.all(servers.map(({ token }) => findToken(db, token)));
  return servers.filter((_server, index) => tokens[index]?.scope === 'ingest');
}

/** A server that is running keeps `local-server.json`, so that starting a restored copy redirects no run or backup. */
export async function registerLocalServer(
  { db, config, now }: Runtime,
  home: string,
  location: Pick<LocalServer, 'url' | 'dataDir'>,
): Promise<LocalRegistration> {
  // An unreadable file is replaced.
  const first = tryRead(() => readLocalServer(home, config.isDemo));
  const isTaken = first && !config.isDemo && first.url !== location.url && (await isServing(first));
  const earlier = await onSameDatabase(db, [first ?? [], config.isDemo ? [] : readOtherServers(home)].flat());
  const { token } =
    earlier[0] ?? (await createToken(db, { name: OPERATOR_NAME, scope: 'ingest', createdBy: OPERATOR_NAME }, now()));

  const file = isTaken ? otherServerFile(home, location.url) : localServerFile(home, config.isDemo);
  const server: LocalServer = { version: 1, ...location, token, operatorKey: config.operatorKey, pid: process.pid };
  try {
    for (const stopped of earlier.filter((other) => other !== first && !isRunning(other)))
      fs.rmSync(otherServerFile(home, stopped.url), { force: true });
    await writePrivately(file, JSON.stringify(server, null, 2));
  } catch (error) {
    warn(
      `Cannot write ${file} (${messageOf(error)}). Agents on this machine will need RUNVIGIL_URL and RUNVIGIL_TOKEN.`,
    );
  }
  return { token, defaultServerUrl: isTaken ? first.url : undefined };
}
