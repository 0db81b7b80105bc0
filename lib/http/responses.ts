import { isDatabaseAway } from '@/db/database';
import { HttpError, isHttpError } from '@/lib/base/errors';
import type { Log } from '@/lib/server/log';

const NO_STORE = { 'cache-control': 'no-store' };

export function responseOf(result: unknown, status = 200): Response {
  if (result instanceof Response) return result;
  return result === undefined
    ? new Response(null, { status: 204 })
    : Response.json(result, { status, headers: NO_STORE });
}

function asHttpError(error: unknown, log: Log): HttpError {
  if (isHttpError(error)) return error;
  log.failure('A request', error);
  return isDatabaseAway(error)
    ? new HttpError(503, 'unavailable', 'The database is not available. Try again shortly.', 2)
    : new HttpError(500, 'internal', 'The server failed. Its log has the cause.');
}

export function errorResponse(error: unknown, log: Log): Response {
  const { status, code, message, retryAfterSeconds } = asHttpError(error, log);
  const headers = new Headers(NO_STORE);
  if (status === 401) headers.set('www-authenticate', 'Bearer');
  if (retryAfterSeconds) headers.set('retry-after', String(retryAfterSeconds));
  return Response.json({ error: { code, message } }, { status, headers });
}

/** With a `location` it is a redirect. */
export function withCookies(cookies: string[], location?: string): Response {
  const headers = new Headers({ ...NO_STORE, ...(location && { location }) });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: location ? 303 : 204, headers });
}
