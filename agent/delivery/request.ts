// node:http rather than fetch, which takes twice as long to its first answer and far more memory.
import type { Agent, IncomingHttpHeaders, RequestOptions } from 'node:http';
import type { ConnectionOptions } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '@/lib/wire/address';
import type { Connection } from '../host/connection';

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** By the wall clock, which goes on while the machine sleeps. */
  tookMs: number;
}

export interface Outgoing {
  method: 'GET' | 'POST';
  path: string;
  headers?: Record<string, string>;
  body?: Buffer;
  signal?: AbortSignal;
  /** Of the reply. The rest of a longer one is dropped. */
  maxLength?: number;
}

const TIMEOUT_MS = 60_000;
const MAX_REPLY_LENGTH = 4 * 2 ** 20;

async function tunnelTo(url: URL): Promise<Agent | undefined> {
  // A server on this machine is not reached through a proxy. One with TLS may be, if that is what the user set.
  const proxy = isLoopback(url.hostname) && url.protocol === 'http:' ? '' : getProxyForUrl(url.href);
  return proxy ? (await import('./tunnel')).tunnelThrough(proxy) : undefined;
}

async function tlsOptionsFor({ hostname }: URL, ca: string | undefined): Promise<ConnectionOptions> {
  const tls = await import('node:tls');
  return {
    // Node trusts only what is listed here, and the server may well have a public certificate.
    ca: ca === undefined ? undefined : [ca, ...tls.rootCertificates],
    // Through a tunnel, a server known by its IP address would be checked under the name `localhost`.
    checkServerIdentity: (_name, certificate) => tls.checkServerIdentity(hostname.replace(/[[\]]/g, ''), certificate),
  };
}

/** Never follows a redirect, which would take the token elsewhere. */
export async function request(
  { url: base, token, ca }: Connection,
  { method, path, headers, body, signal, maxLength = MAX_REPLY_LENGTH }: Outgoing,
): Promise<Reply> {
  const url = new URL(base + path);
  const isSecure = url.protocol === 'https:';
  const transport = isSecure ? await import('node:https') : await import('node:http');
  const options: RequestOptions = {
    method,
    ...(isSecure && (await tlsOptionsFor(url, ca))),
    signal,
    agent: await tunnelTo(url),
    headers: { authorization: `Bearer ${token}`, ...headers },
  };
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
    // These reject by themselves, because a request that still waits for its proxy cannot be destroyed.
    const giveUp = (): void => {
      reject(new Error('no answer in time'));
      outgoing.destroy();
    };
    timer = setTimeout(giveUp, TIMEOUT_MS);
    signal?.addEventListener('abort', giveUp, { once: true });
    // The proxy's own refusal would otherwise pass for the server's.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(new Error(`the proxy refused the connection (HTTP ${statusCode})`));
    });
    outgoing.on('close', () => signal?.removeEventListener('abort', giveUp));
    outgoing.on('error', reject).end(body);
  }).finally(() => clearTimeout(timer));
}
