import type { Db } from '@/db/database';
import { authorize, isSameAccess, type Principal } from '@/lib/access/authorize';
import { audited } from '@/lib/audit/log';
import { subjectOf } from '@/lib/audit/subjects';
import { parseInput } from '@/lib/base/errors';
import { isSameData } from '@/lib/base/json';
import type { ReadContext } from '@/lib/query/read-context';
import { getRuntime, type Runtime } from '@/lib/server/runtime';
import { readJson } from './body';
import { identify, requireSameOrigin } from './identify';
import { withCallerAsPerson } from './person';
import { limitToProjects, withCurrentProjectName } from './project-limit';
import { errorResponse, responseOf } from './responses';
import type { GuardedSpec, Input, Spec } from './spec';

export interface Call<Params, Query, Body> extends Input<Params, Query, Body> {
  request: Request;
  runtime: Runtime;
}

export interface GuardedCall<Params, Query, Body> extends Call<Params, Query, Body> {
  principal: Principal;
  readContext: ReadContext;
  /** A write whose response describes sessions reads them through this, because its `runtime.db` hides nothing. */
  readDb: Db;
  /** Lets a stream or a long poll check that the caller still has the same role and projects. */
  isStillAllowed(): Promise<boolean>;
}

/** A handler returns a `Response`, a value to send as JSON, or nothing for a 204. */
type HandlerResult<Result = unknown> = Promise<Result | Response>;
type Context = { params: Promise<unknown> };

export type Route = ((request: Request, context: Context) => Promise<Response>) & { spec: Spec | GuardedSpec };

const isWrite = ({ method }: Request): boolean => method !== 'GET' && method !== 'HEAD';

async function inputOf<Params, Query, Body>(
  { params, query, body }: Spec<Params, Query, Body>,
  request: Request,
  context: Context,
): Promise<Input<Params, Query, Body>> {
  return {
    params: params && parseInput(params, await context.params),
    query: query && parseInput(query, Object.fromEntries(new URL(request.url).searchParams)),
    body: body && parseInput(body, await readJson(request)),
  } as Input<Params, Query, Body>;
}

function createRoute(
  spec: Spec,
  handler: (request: Request, runtime: Runtime, context: Context) => HandlerResult,
): Route {
  async function handle(request: Request, context: Context): Promise<Response> {
    const runtime = getRuntime();
    try {
      const work = (): HandlerResult => handler(request, runtime, context);
      return responseOf(await (spec.ignoresOutage ? work() : runtime.availability.guard(work)), spec.status);
    } catch (error) {
      return errorResponse(error, runtime.log);
    }
  }
  return Object.assign(handle, { spec });
}

/** Makes a route that anyone may call. Those that take a body sign someone in, so their origin is checked. */
export function openRoute<Params, Query, Body, Result = void>(
  spec: Spec<Params, Query, Body, Result>,
  handle: (call: Call<Params, Query, Body>) => HandlerResult<NoInfer<Result>>,
): Route {
  return createRoute(spec, async (request, runtime, context) => {
    if (spec.body) requireSameOrigin(request.headers, runtime.config.publicUrl);
    return handle({ ...(await inputOf(spec, request, context)), request, runtime });
  });
}

/** Makes a route that needs a right. The caller is authorised before the body is read. */
export function route<Params, Query, Body, Result = void>(
  spec: GuardedSpec<Params, Query, Body, Result>,
  handle: (call: GuardedCall<Params, Query, Body>) => HandlerResult<NoInfer<Result>>,
): Route {
  return createRoute(spec, async (request, runtime, context) => {
    const { db, config, now } = runtime;
    const principal = await identify(runtime, request.headers);
    authorize(principal, spec.right);
    if (isWrite(request) && principal.signIn) requireSameOrigin(request.headers, config.publicUrl);
    const given = await inputOf(spec, request, context);
    const checked = { request, isWrite: isWrite(request), spec, input: given };
    const limited = await limitToProjects(runtime, principal, checked);
    const input = await withCallerAsPerson(runtime, principal, await withCurrentProjectName(limited.runtime, given));
    async function isStillAllowed(): Promise<boolean> {
      const caller = await identify(runtime, request.headers);
      if (!caller || !principal || !isSameAccess(caller, principal)) return false;
      // A split changes which sessions are in a project, while the caller's grants stay the same.
      return isSameData((await limitToProjects(runtime, caller, checked)).scope, limited.scope);
    }
    const runHandler = (): HandlerResult =>
      handle({
        ...input,
        request,
        runtime: limited.runtime,
        principal,
        readContext: { publicUrl: config.publicUrl, now: now(), seesContent: limited.seesContent },
        readDb: limited.readDb,
        isStillAllowed,
      });
    if (!spec.audit) return runHandler();
    const [id] = Object.values<string>(input.params ?? {});
    const details = { ...(spec.auditDetails?.(input) ?? { ...input.query, ...input.body }) };
    const subject = await subjectOf(db, spec.audit, id);
    return audited(db, { at: now(), actor: principal.name, action: spec.audit, subject, details }, runHandler);
  });
}
