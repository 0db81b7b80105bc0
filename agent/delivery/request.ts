// This uses node:http because fetch takes twice as long to get its first reply, and far more memory.
import type { Agent, IncomingHttpHeaders, RequestOptions } from 'node:http';
import type { ConnectionOptions } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '@/lib/wire/address';
import type { Connection } from '../host/connection';

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** This is measured by the wall clock, which keeps running while the machine sleeps. */
  tookMs: number;
}

export interface ServerRequest {
  method: 'GET' | 'POST';
  path: string;
  headers?: Record<string, string>;
  body?: Buffer;
  signal?: AbortSignal;
  /** A reply longer than this is truncated. */
  maxLength?: number;
}

const TIMEOUT_MS = 60_000;
const MAX_REPLY_LENGTH = 4 * 2 ** 20;

async function tunnelTo(url: URL): Promise<Agent | undefined> {
  // Plain HTTP to this machine never uses a proxy. HTTPS to it does, if the user has set one.
  const proxy = isLoopback(url.hostname) && url.protocol === 'http:' ? '' : getProxyForUrl(url.href);
  return proxy ? (await import('./tunnel')).tunnelThrough(proxy) : undefined;
}

async function tlsOptionsFor({ hostname }: URL, ca: string | undefined): Promise<ConnectionOptions> {
  const tls = await import('node:tls');
  return {
    // `ca` replaces Node's trusted roots, so they are added back in case the server has a public certificate.
    ca: ca === undefined ? undefined : [ca, ...tls.rootCertificates],
    // Through a tunnel, a server known by its IP address would be checked under the name `localhost`.
    checkServerIdentity: (_name, certificate) => tls.checkServerIdentity(hostname.replace(/[[\]]/g, ''), certificate),
  };
}

/** Sends one authenticated request. It never follows a redirect, which could send the token to another server. */
export async function request(
  { url: base, token, ca }: Connection,
  { method, path, headers, body, signal, maxLength = MAX_REPLY_LENGTH }: ServerRequest,
): Promise<Reply> {
  const url = new URL(base + path);
  const isSecure = url.protocol === 'https:';
  const transport = isSecure ? await import('node:https') : await import('node:http');
  const options: RequestOptions = {
    method,
    ...(isSecure && (await tlsOptionsFor(url, ca))),
    agent: await tunnelTo(url),
    headers: { authorization: `Bearer ${token}`, ...headers },
  };
  signal?.throwIfAborted();
  const sentAt = Date.now();
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Reply>((resolve, reject) => {
    const outgoing = transport.request(url, options, (incoming) => {
      let text = '';
      incoming.setEncoding('utf8').on('data', (chunk: string) => {
        if (text.length < maxLength) text += chunk;
      });
      incoming
        .on('end', () =>
          resolve({ status: incoming.statusCode ?? 0, headers: incoming.headers, text, tookMs: Date.now() - sentAt }),
        )
        .on('error', reject);
    });
    // A timeout or an abort rejects directly, because a request that is waiting for its proxy cannot be destroyed.
    const giveUp = (): void => {
      reject(new Error('no answer in time'));
      outgoing.destroy();
    };
    timer = setTimeout(giveUp, TIMEOUT_MS);
    signal?.addEventListener('abort', giveUp, { once: true });
    // A refusal by the proxy would otherwise look like a reply from the server.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(new Error(`the proxy refused the connection (HTTP ${statusCode})`));
    });
    outgoing.on('close', () => signal?.removeEventListener('abort', giveUp));
    outgoing.on('error', reject).end(body);
  }).finally(() => clearTimeout(timer));
}
