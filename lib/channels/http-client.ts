import http from 'node:http';
import https from 'node:https';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { z } from 'zod';
import { parseRetryAfter } from '@/lib/base/retry-after';
import { DAY } from '@/lib/base/time';
import { isLoopback } from '@/lib/wire/address';
import { VERSION } from '@/lib/wire/version';
import { guardedLookup, isKnownPrivate, PrivateAddressError } from './address';
import type { DeliveryContext } from './channel-type';
import type { Outcome } from './outcome';

export interface Reply {
  status: number;
  retryAfterMs?: number;
  text: string;
}

const MAX_REPLY_LENGTH = 4096;

export const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(2000);

export const boundedWait = (ms: number): number | undefined => (ms >= 0 ? Math.min(Math.ceil(ms), DAY) : undefined);

/** A proxy resolves the name itself, so the address can only be checked just before the request. */
async function agentFor(url: URL, { allowsPrivate }: DeliveryContext): Promise<http.Agent | false> {
  const proxy = isLoopback(url.hostname) ? '' : getProxyForUrl(url.href);
  if (!proxy) return false;
  if (!allowsPrivate && (await isKnownPrivate(url))) throw new PrivateAddressError();
  return new HttpsProxyAgent(proxy);
}

/** Posts `body` as JSON, or sends a GET if there is none. Redirects are not followed. */
export async function httpRequest(
  address: string | URL,
  body: string | undefined,
  context: DeliveryContext,
  headers?: Record<string, string>,
): Promise<Reply> {
  const url = new URL(address);
  const options: http.RequestOptions = {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'user-agent': `Runvigil/${VERSION}`, ...(body && { 'content-type': 'application/json' }), ...headers },
    lookup: guardedLookup(url, context.allowsPrivate),
    agent: await agentFor(url, context),
    signal: context.signal,
  };
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? https : http).request(url, options, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => {
        text += chunk;
        if (text.length > MAX_REPLY_LENGTH) response.destroy();
      });
      // Only the status decides the outcome, so an error in reading the body is ignored.
      response
        .on('error', () => undefined)
        .on('close', () => {
          resolve({
            status: response.statusCode ?? 0,
            retryAfterMs: parseRetryAfter(response.headers['retry-after'], context.now, DAY),
            text,
          });
        });
    });
    request.on('error', reject).end(body);
    // A request that still waits for its proxy does not notice the signal.
    context.signal.addEventListener('abort', () =>
      setImmediate(reject, Object.assign(new Error('aborted'), { code: 'ABORT_ERR' })),
    );
  });
}

/** Retries after a 408, a 429 or a 5xx, as most services ask. A status in `goneOn` switches the channel off. */
export function outcomeOf({ status, retryAfterMs }: Reply, goneOn: number[] = []): Outcome {
  const result = `HTTP ${status}`;
  if (status >= 200 && status < 300) return { kind: 'sent', result };
  if (goneOn.includes(status)) return { kind: 'gone', result };
  const isTemporary = status === 408 || status === 429 || status >= 500;
  return isTemporary ? { kind: 'retry', result, waitMs: retryAfterMs } : { kind: 'refused', result };
}
