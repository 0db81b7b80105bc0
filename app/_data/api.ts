import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type Params, withParams } from '@/lib/base/paths';
import { AGEING_MS } from '@/lib/live/intervals';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

let isLeaving = false;

/** Several requests are refused at once, and each would break off the last one's way to the sign-in page. */
function leave(): void {
  if (!isLeaving) window.location.replace('/sign-in');
  isLeaving = true;
}

export async function api<Result>(path: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(`/api/v1${path}`, init);
  const body = await response.json().catch(() => undefined);
  if (body?.error?.code === 'unauthenticated') leave();
  if (!response.ok)
    throw new ApiError(response.status, body?.error?.message ?? `The server answered HTTP ${response.status}.`);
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

interface Freshness {
  /** Refreshed only on this session's changes. */
  sessionId?: string;
  ages?: boolean;
  /** Too slow to work out, or too slow to change, to follow every event. */
  isCostly?: boolean;
  isPaused?: boolean;
}

/** Refreshed on every change. The old data stays on screen meanwhile. */
export function useApi<Result>(
  path: string,
  params?: Params,
  { sessionId, ages, isCostly, isPaused }: Freshness = {},
): UseQueryResult<Result> {
  const url = withParams(path, params);
  return useQuery({
    queryKey: [url],
    enabled: !isPaused,
    queryFn: ({ signal }) => api<Result>(url, { signal }),
    placeholderData: sessionId ? undefined : keepPreviousData,
    refetchInterval: ages ? AGEING_MS : isCostly && COSTLY_MS,
    meta: { sessionId, isCostly },
  });
}
