import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, messageOf, UserError } from '@/agent/errors';

export interface Listener {
  server: http.Server;
  /** How this machine reaches it. */
  localUrl: string;
  /** Until this is called, every request is told to come back. */
  handleWith(handler: http.RequestListener): void;
  close(): Promise<void>;
}

const DRAIN_MS = 3000;

/** Longer than a client keeps an idle connection, so that it is never closed just as a request sets out. */
const KEEP_ALIVE_MS = 75_000;

/** A long migration must not be taken for a hang. */
const stillStarting: http.RequestListener = ({ url }, response) => {
  if (url === '/api/health/live')
    return void response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"alive"}');
  response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '1' });
  response.end(JSON.stringify({ error: { code: 'starting', message: 'The server is starting.' } }));
};

function refusal(error: unknown, host: string, port: number): UserError {
  if (codeOf(error) === 'EADDRINUSE')
    return new UserError(`Port ${port} on ${host} is already in use. Stop what uses it, or pass --port.`);
  return new UserError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
}

function localUrlOf({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}

/** Takes the first of `ports` that is free. */
export async function listen(host: string, [port = 0, ...others]: number[]): Promise<Listener> {
  let handler = stillStarting;
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    handler(request, response),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE' && others.length > 0) return listen(host, others);
    throw refusal(error, host, port);
  }
  return {
    server,
    localUrl: localUrlOf(server.address() as AddressInfo),
    handleWith(next) {
      handler = next;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      // A connection that falls idle only now would otherwise be waited for.
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
