import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';

export type Params = Record<string, string | number | null | undefined>;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function withParams(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) =>
    value == null || value === '' ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const sessionPath = (id: string): string => `/sessions/${encodeURIComponent(id)}`;

export async function api<Result>(path: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(`/api/v1${path}`, init);
  if (response.status === 401) window.location.assign('/sign-in');
  const body = await response.json().catch(() => undefined);
  if (!response.ok)
    throw new ApiError(response.status, body?.error?.message ?? `The server answered HTTP ${response.status}.`);
  return body as Result;
}

/** Sentences such as "for 14 min" grow old with no event to say so. */
const AGEING_MS = 5000;

/** Refreshed on every change, or with `sessionId` on that session's. The old data stays on screen meanwhile. */
export function useApi<Result>(
  path: string,
  params?: Params,
  { sessionId, ages }: { sessionId?: string; ages?: boolean } = {},
): UseQueryResult<Result> {
  const url = withParams(path, params);
  return useQuery({
    queryKey: [url],
    queryFn: ({ signal }) => api<Result>(url, { signal }),
    placeholderData: sessionId ? undefined : keepPreviousData,
    refetchInterval: ages ? AGEING_MS : false,
    meta: { sessionId },
  });
}
