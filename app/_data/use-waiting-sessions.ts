import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { withheldFrom } from '@/lib/access/sharing';
import type { Page } from '@/lib/query/paging';
import type { SessionSummary } from '@/lib/views/sessions/summary';
import { api } from './api';
import { useAccess } from './rights';

/** They are polled, because a background tab has no live stream. */
const POLL_MS = 5000;

const PATH = '/sessions?status=waiting&limit=200';

export const WAITING_QUERY_KEY = ['waiting sessions'];

/** Leaves out the sessions that only another person may answer. */
export function useWaitingSessions(): SessionSummary[] | undefined {
  const { userId } = useAccess();
  const waiting = useQuery({
    queryKey: WAITING_QUERY_KEY,
    queryFn: () => api<Page<SessionSummary>>(PATH),
    meta: { ignoresSessions: true },
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  }).data?.items;
  return useMemo(() => waiting?.filter((one) => !withheldFrom(userId, one).includes('respond')), [waiting, userId]);
}
