import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useRef } from 'react';
import { api } from '@/app/_data/api';
import { useFeed } from '@/app/_data/use-feed';
import { WAITING_QUERY_KEY } from '@/app/_data/use-waiting-sessions';
import { applyOverviewDiff, type OverviewDiff } from '@/lib/live/overview-diff';
import type { Overview } from '@/lib/views/sessions/overview';

const queryKey = ['/overview'];

const waitsIn = (overview: Overview | undefined): string =>
  overview?.attention.items.flatMap(({ waiting }) => waiting?.id ?? []).join() ?? '';

/** Fetches the overview once, and then updates it from the live stream. */
export function useOverview(): UseQueryResult<Overview> {
  const client = useQueryClient();
  const streamed = useRef<Overview>(undefined);
  const onDiff = (diff: OverviewDiff): void => {
    const before = streamed.current;
    streamed.current = applyOverviewDiff(before, diff);
    if (waitsIn(before) !== waitsIn(streamed.current)) void client.invalidateQueries({ queryKey: WAITING_QUERY_KEY });
    // A fetch that is still in flight would overwrite this with older data.
    void client.cancelQueries({ queryKey }).then(() => client.setQueryData(queryKey, streamed.current));
  };
  // A stream does not say why it failed, so this fetches again, which leads to the sign-in page if the sign-in has
  // ended.
  useFeed('/overview/live', 'overview', onDiff, () => void client.invalidateQueries({ queryKey }));
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => api<Overview>('/overview', { signal }),
    // Applying a diff already reuses unchanged sessions, even those that have moved in their list.
    structuralSharing: false,
    meta: { hasOwnStream: true },
  });
}
