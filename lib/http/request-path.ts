import type http from 'node:http';

const HEADER = 'x-runvigil-path';

/** Next.js does not tell a layout which URL was requested, so it is passed in a header. */
export function setRequestPath(request: http.IncomingMessage): void {
  request.headers[HEADER] = request.url;
}

export const requestPathOf = (headers: Headers): string | null => headers.get(HEADER);
