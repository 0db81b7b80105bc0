import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { FieldIssue } from '@/lib/base/errors';
import { type Params, signInPath, withParams } from '@/lib/base/paths';
import { RELATIVE_TIME_REFRESH_MS } from '@/lib/live/intervals';
import { describeFailure, UNREACHABLE } from './failure-text';

/** Its message is ready to be shown. Its status is 0 if no answer arrived. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly fields: FieldIssue[] = [],
  ) {
    super(message);
  }
}

let isRedirecting = false;

/** Several requests can be refused at once, and each new redirect would cancel the one before. */
function redirectToSignIn(): void {
  const { pathname, search, hash } = window.location;
  if (!isRedirecting) window.location.replace(signInPath(pathname + search + hash));
  isRedirecting = true;
}

/** Requests are refused while a sign-out is under way, and a redirect would cancel it. */
export function expectSignOut(): void {
  isRedirecting = true;
}

export async function api<Result>(path: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(`/api/v1${path}`, init).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  const body = await response.json().catch(() => undefined);
  if (body?.error?.code === 'unauthenticated') redirectToSignIn();
  if (!response.ok || (body === undefined && response.status !== 204))
    throw new ApiError(response.status, describeFailure(response.status, body?.error), body?.error?.fields);
  return body as Result;
}

export function send<Result = unknown>(
  method: 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  body?: unknown,
): Promise<Result> {
  return api<Result>(path, { method, body: JSON.stringify(body) });
}

const COSTLY_MS = 10_000;

interface RefreshOptions {
  /** The query is refreshed only when this session changes. */
  sessionId?: string;
  /** The result has text such as "for 14 min", so it is also refreshed on a timer. */
  hasRelativeTimes?: boolean;
  /** The result is slow to compute or rarely changes, so it is not refreshed on every event. */
  isCostly?: boolean;
  isPaused?: boolean;
}

/** Fetches from the API, and again after every change. The old data stays on screen in the meantime. */
export function useApi<Result>(
  path: string,
  params?: Params,
  { sessionId, hasRelativeTimes, isCostly, isPaused }: RefreshOptions = {},
): UseQueryResult<Result> {
  const url = withParams(path, params);
  return useQuery({
    queryKey: [url],
    enabled: !isPaused,
    queryFn: ({ signal }) => api<Result>(url, { signal }),
    placeholderData: sessionId ? undefined : keepPreviousData,
    refetchInterval: hasRelativeTimes ? RELATIVE_TIME_REFRESH_MS : isCostly && COSTLY_MS,
    meta: { sessionId, isCostly },
  });
}
