import { z } from 'zod';
import { describeOutage } from '@/db/failure';
import { AppError, type ErrorCode, isAppError } from '@/lib/base/errors';
import type { Log } from '@/lib/base/log';
import { unavailable } from '@/lib/pipeline/availability';

const NO_STORE = { 'cache-control': 'no-store' };

const STATUS_OF: Record<ErrorCode, number> = {
  invalid_request: 400,
  private_address: 400,
  unsupported_version: 400,
  unauthenticated: 401,
  wrong_password: 401,
  cross_origin: 403,
  forbidden: 403,
  not_found: 404,
  already_user: 409,
  ephemeral: 409,
  last_admin: 409,
  not_controllable: 409,
  renamed: 409,
  required_by_policy: 409,
  stale_revision: 409,
  still_starting: 409,
  too_large: 413,
  unsupported_encoding: 415,
  overloaded: 429,
  too_many_attempts: 429,
  internal: 500,
  unavailable: 503,
};

export const errorSchema = z.object({
  error: z.object({
    code: z.string().describe('A stable name for programs to test, such as `not_found`.'),
    message: z.string().describe('A sentence for people.'),
    fields: z
      .array(z.object({ field: z.string(), message: z.string() }))
      .optional()
      .describe('The fields at fault, each with a phrase such as "must not be empty".'),
  }),
});

export function responseOf(result: unknown, status = 200): Response {
  if (result instanceof Response) return result;
  return result === undefined
    ? new Response(null, { status: 204 })
    : Response.json(result, { status, headers: NO_STORE });
}

function asAppError(error: unknown, log: Log): AppError {
  if (isAppError(error)) return error;
  log.failure('A request', error);
  const outage = describeOutage(error);
  return outage
    ? unavailable(outage)
    : new AppError('internal', 'The server failed. Try again, and if that fails too, look in its log.');
}

export function errorResponse(error: unknown, log: Log): Response {
  const { code, message, fields, retryAfterSeconds } = asAppError(error, log);
  const status = STATUS_OF[code];
  const headers = new Headers(NO_STORE);
  if (status === 401) headers.set('www-authenticate', 'Bearer');
  if (retryAfterSeconds) headers.set('retry-after', String(retryAfterSeconds));
  return Response.json({ error: { code, message, fields } } satisfies z.infer<typeof errorSchema>, { status, headers });
}

/** Returns a redirect if there is a `location`, and an empty response if not. */
export function withCookies(cookies: string[], location?: string): Response {
  const headers = new Headers({ ...NO_STORE, ...(location && { location }) });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: location ? 303 : 204, headers });
}
