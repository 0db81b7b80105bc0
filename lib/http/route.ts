import type { z } from 'zod';
import { rootCause } from '@/db/database';
import { authorize, may, type Principal, type Right } from '@/lib/access/authorize';
import { comesFromOwnPage, identify } from '@/lib/access/identify';
import { logError } from '@/lib/server/log';
import { getRuntime, type Runtime } from '@/lib/server/runtime';
import { readJson } from './body';
import { HttpError, isHttpError, parseOrRefuse } from './errors';

export interface Call {
  request: Request;
  runtime: Runtime;
  query<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
  params<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
  body<Schema extends z.ZodType>(schema: Schema): Promise<z.output<Schema>>;
}

export interface AuthorisedCall extends Call {
  principal: Principal;
  /** For an answer that takes long: whether the caller still has the right. */
  isStillAllowed(): Promise<boolean>;
}

type Handler<Given = Call> = (call: Given) => Promise<Response | object>;
type Route = (request: Request, context: { params: Promise<unknown> }) => Promise<Response>;

const DATABASE_AWAY = /^(?:ECONN|ETIMEDOUT|EPIPE|ENOTFOUND|EAI_AGAIN|CONNECT|08|53|57P)/;

function asHttpError(error: unknown, request: Request): HttpError {
  if (isHttpError(error)) return error;
  // The path is left out, because a sign-in link's holds its secret.
  logError(`A ${request.method} request`, error);
  return DATABASE_AWAY.test(rootCause(error).code ?? '')
    ? new HttpError(503, 'unavailable', 'The database is not available. Try again shortly.')
    : new HttpError(500, 'internal', 'The server failed. Its log has the cause.');
}

function errorResponse({ status, code, message }: HttpError): Response {
  const headers: Record<string, string> = { 'cache-control': 'no-store' };
  if (status === 401) headers['www-authenticate'] = 'Bearer';
  if (status === 503) headers['retry-after'] = '5';
  return Response.json({ error: { code, message } }, { status, headers });
}

/** For the few routes that anyone may call. */
export function openRoute(handle: Handler): Route {
  return async (request, context) => {
    try {
      const params = await context.params;
      const result = await handle({
        request,
        runtime: getRuntime(),
        query: (schema) => parseOrRefuse(schema, Object.fromEntries(new URL(request.url).searchParams)),
        params: (schema) => parseOrRefuse(schema, params),
        body: async (schema) => parseOrRefuse(schema, await readJson(request)),
      });
      return result instanceof Response ? result : Response.json(result, { headers: { 'cache-control': 'no-store' } });
    } catch (error) {
      return errorResponse(asHttpError(error, request));
    }
  };
}

/** Authorises before the body is read. */
export function route(right: Right, handle: Handler<AuthorisedCall>): Route {
  return openRoute(async (call) => {
    const { request, runtime } = call;
    const principal = await identify(runtime, request.headers);
    authorize(principal, right);
    const isWrite = request.method !== 'GET' && request.method !== 'HEAD';
    if (isWrite && principal.via === 'cookie' && !comesFromOwnPage(request.headers, runtime.config.publicUrl)) {
      throw new HttpError(
        403,
        'cross_origin',
        'A change made with the sign-in cookie must come from the dashboard’s own pages.',
      );
    }
    const isStillAllowed = async (): Promise<boolean> => may(await identify(runtime, request.headers), right);
    return handle({ ...call, principal, isStillAllowed });
  });
}

export const created = (body: object): Response =>
  Response.json(body, { status: 201, headers: { 'cache-control': 'no-store' } });

export const noContent = (): Response => new Response(null, { status: 204 });

export function redirectWithCookies(location: string, cookies: string[]): Response {
  const headers = new Headers({ location, 'cache-control': 'no-store' });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: 303, headers });
}
