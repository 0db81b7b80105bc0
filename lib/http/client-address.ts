import type http from 'node:http';

const HEADER = 'x-runvigil-client';

/**
 * Routes do not see the socket, so its address is handed to them in a header, over any that the client sent. Each proxy
 * adds the address that it saw to the end of `X-Forwarded-For`; what stands before those is the client's own word.
 */
export function noteClientAddress(request: http.IncomingMessage, proxies: number): void {
  const forwarded = String(request.headers['x-forwarded-for'] ?? '').split(',');
  request.headers[HEADER] = (proxies > 0 && forwarded.at(-proxies)?.trim()) || (request.socket.remoteAddress ?? '');
}

export const clientOf = (request: Request): string => request.headers.get(HEADER) ?? '';
