import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, messageOf, UserError } from '@/agent/errors';
import { sendOutagePage } from './outage-page';

export interface Listener {
  server: http.Server;
  /** This is the URL at which this machine reaches the server. */
  localUrl: string;
  /** Until this is called, requests get a 503 that asks them to retry. */
  handleWith(handler: http.RequestListener): void;
  close(): Promise<void>;
}

const DRAIN_MS = 3000;

/** This is longer than clients keep an idle connection, so that one is never closed just as a request is sent. */
const KEEP_ALIVE_MS = 75_000;

/** The liveness probe succeeds during startup, so that a long migration is not mistaken for a hang. */
const stillStarting: http.RequestListener = ({ url, headers }, response) => {
  if (url === '/api/health/live')
    return void response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"alive"}');
  if (headers.accept?.startsWith('text/html')) return sendOutagePage(response, 'The server is starting.');
  response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '1' });
  response.end(JSON.stringify({ error: { code: 'starting', message: 'The server is starting.' } }));
};

function listenError(error: unknown, host: string, port: number): UserError {
  if (codeOf(error) === 'EADDRINUSE')
    return new UserError(`Port ${port} on ${host} is already in use. Stop what uses it, or pass --port.`);
  return new UserError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
}

function localUrlOf({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}

/** Listens on the first of the ports that is free. */
export async function listen(host: string, [port = 0, ...others]: number[]): Promise<Listener> {
  let handler = stillStarting;
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    handler(request, response),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE' && others.length > 0) return listen(host, others);
    throw listenError(error, host, port);
  }
  return {
    server,
    localUrl: localUrlOf(server.address() as AddressInfo),
    handleWith(next) {
      handler = next;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      // Without this, closing would wait for connections that become idle later.
      const idleTimer = setInterval(() => server.closeIdleConnections(), 50);
      const drainTimer = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearInterval(idleTimer);
      clearTimeout(drainTimer);
    },
  };
}
