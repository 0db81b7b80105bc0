// Calls the server on this machine, with the key that the server wrote to its owner-only file.
import { errorMessageIn } from '@/agent/delivery/failure';
import { request } from '@/agent/delivery/request';
import { messageOf, tryRead, UserError } from '@/agent/errors';
import { announceChoice, type Connection, givenUrlOf } from '@/agent/host/connection';
import { type Env, homeOf } from '@/agent/host/home';
import { type LocalServer, listLocalServers, readLocalServer } from '@/agent/host/local-servers';

/** Returns the server on this machine that `RUNVIGIL_URL` names, or else that of `local-server.json`. */
export function chooseLocalServer(env: Env): LocalServer | undefined {
  const [servers, given] = [listLocalServers(homeOf(env)), tryRead(() => givenUrlOf(env))];
  return servers.find(({ url }) => url === given) ?? servers[0];
}

export function operatorConnection(env: Env, isDemo = false): Connection {
  const server = isDemo ? readLocalServer(homeOf(env), true) : chooseLocalServer(env);
  if (!server) throw new UserError(`No ${isDemo ? 'demo' : 'server'} has been started by this user on this machine.`);
  if (!isDemo) announceChoice(homeOf(env), env, server.url);
  return { url: server.url, token: server.operatorKey };
}

export const describeErrorReply = (status: number, text: string): string =>
  errorMessageIn(text) ?? `The server answered HTTP ${status}.`;

export async function callApi<Answer>(
  connection: Connection,
  method: 'GET' | 'POST',
  path: string,
  body?: object,
): Promise<Answer> {
  const { status, text } = await request(connection, {
    method,
    path: `/api/v1${path}`,
    body: body && Buffer.from(JSON.stringify(body)),
  }).catch((error: unknown) =>
    Promise.reject(new UserError(`The server at ${connection.url} is not running: ${messageOf(error)}`)),
  );
  if (status === 401) throw new UserError(`Another server is running at ${connection.url} now. Start this one again.`);
  if (status >= 300) throw new UserError(describeErrorReply(status, text));
  return JSON.parse(text) as Answer;
}
