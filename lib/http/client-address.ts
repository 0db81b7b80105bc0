import type http from 'node:http';

const HEADER = 'x-runvigil-client';

/** Some proxies add the client's port, which would make each of its connections count as another client. */
const withoutPort = (address = ''): string => address.trim().replace(/^(?:\[(.+)\](?::\d+)?|([^:]+):\d+)$/, '$1$2');

/**
 * Routes cannot see the socket, so the client's address is passed in a header, replacing any that the client sent. Each
 * proxy appends one address to `X-Forwarded-For`, so only the last `proxies` entries can be trusted.
 */
export function setClientAddress(request: http.IncomingMessage, proxies: number): void {
  const forwarded = String(request.headers['x-forwarded-for'] ?? '').split(',');
  request.headers[HEADER] =
    (proxies > 0 && withoutPort(forwarded.at(-proxies))) || (request.socket.remoteAddress ?? '');
}

export const clientAddressOf = (request: Request): string => request.headers.get(HEADER) ?? '';
