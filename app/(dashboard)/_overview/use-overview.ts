import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useRef } from 'react';
import { api } from '@/app/_data/api';
import { useFeed } from '@/app/_data/use-feed';
import { applyOverviewDiff, type OverviewDiff } from '@/lib/live/overview-diff';
import type { Overview } from '@/lib/views/sessions/overview';

const queryKey = ['/overview'];

/** Fetched once, and from then on kept up by the stream. */
export function useOverview(): UseQueryResult<Overview> {
  const client = useQueryClient();
  const streamed = useRef<Overview>(undefined);
  const onNews = (news: OverviewDiff): void => {
    streamed.current = applyOverviewDiff(streamed.current, news);
    // A fetch that is still out would put an older one in its place.
    void client.cancelQueries({ queryKey }).then(() => client.setQueryData(queryKey, streamed.current));
  };
  // A stream does not say why it failed. A fetch does, and leads to the sign-in page if that is why.
  useFeed('/overview/live', 'overview', onNews, () => void client.invalidateQueries({ queryKey }));
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => api<Overview>('/overview', { signal }),
    // The stream keeps each unchanged session as it is, also where it has moved in its list.
    structuralSharing: false,
    meta: { hasOwnStream: true },
  });
}
