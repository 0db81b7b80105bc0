import { useQuery } from '@tanstack/react-query';
import { api } from '@/app/_data/api';
import type { FiringCount } from '@/lib/views/alerts/list';

/** The count is polled, because a background tab has no live stream and its title is all that the user sees. */
const POLL_MS = 10_000;

export function useFiringCount(): number {
  const { data } = useQuery({
    queryKey: ['/alerts/count'],
    queryFn: () => api<FiringCount>('/alerts/count'),
    meta: { ignoresSessions: true },
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  return data?.firing ?? 0;
}
