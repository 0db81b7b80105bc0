import { useQuery } from '@tanstack/react-query';
import type { Page } from '@/lib/query/paging';
import type { SessionSummary } from '@/lib/views/sessions/summary';
import { api } from './api';

/** They are polled, because a background tab has no live stream. */
const POLL_MS = 5000;

const PATH = '/sessions?status=waiting&limit=200';

export const WAITING_QUERY_KEY = ['waiting sessions'];

export function useWaitingSessions(): SessionSummary[] | undefined {
  return useQuery({
    queryKey: WAITING_QUERY_KEY,
    queryFn: () => api<Page<SessionSummary>>(PATH),
    meta: { ignoresSessions: true },
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  }).data?.items;
}
