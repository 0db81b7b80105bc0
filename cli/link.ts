import { request } from '@/agent/delivery/request';
import { messageOf, UserError } from '@/agent/errors';
import { readLocalServer } from '@/agent/host/connection';
import { type Env, homeOf } from '@/agent/host/home';

export async function link(env: Env, isDemo: boolean): Promise<void> {
  const server = readLocalServer(homeOf(env), isDemo);
  if (!server) throw new UserError(`No ${isDemo ? 'demo' : 'server'} has been started by this user on this machine.`);
  const reply = await request(
    { url: server.url, token: server.operatorKey },
    { method: 'POST', path: '/api/v1/sign-in-links' },
  ).catch((error: unknown) =>
    Promise.reject(new UserError(`The server at ${server.url} is not running: ${messageOf(error)}`)),
  );
  if (reply.status !== 200)
    throw new UserError(`The server at ${server.url} gave no link (HTTP ${reply.status}). Restart it to get one.`);
  console.log((JSON.parse(reply.text) as { url: string }).url);
}
